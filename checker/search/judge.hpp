// Says what is wrong with one state. The search and the replay share it.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "checker/history/monitor.hpp"
#include "checker/search/knowledge.hpp"

namespace pinproof::checker {

// A kind of failure, and what it is about: the location of a race, the invariant of an assertion, the
// call that never returns in a hang.
struct Fault {
  Verdict verdict = Verdict::pass;
  std::string subject;

  // A sought fault with no subject is met by any.
  [[nodiscard]] bool meets(const Fault& sought) const {
    return verdict == sought.verdict && (sought.subject.empty() || subject == sought.subject);
  }

  auto operator<=>(const Fault&) const = default;
};

Fault fault_of(const Failure& failure);

// Whether an outcome alone breaks the final condition. May be empty.
using IsForbidden = std::function<bool(const Outcome&)>;

struct Judgement {
  std::vector<Fault> faults;
  std::optional<Ending> ending;  // set when every thread is done
  bool has_failed_thread = false;

  // A failed thread has its own verdict, so the threads that it leaves waiting are no hang.
  [[nodiscard]] bool ends_execution() const { return ending || has_failed_thread; }
};

class Judge {
 public:
  Judge(const Knowledge& knowledge, HistoryMonitor* monitor, IsForbidden is_forbidden)
      : knowledge_(knowledge),
        automaton_(knowledge.automaton()),
        monitor_(monitor),
        is_forbidden_(std::move(is_forbidden)) {}

  // Everything but hangs, which one state cannot show.
  Judgement judge(const State& state);
  // For a state that is known to hang: one fault for each call that is left unfinished.
  std::vector<Fault> hang_faults(const State& state);

 private:
  void judge_ending(const State& state, Judgement& judgement);

  const Knowledge& knowledge_;
  Automaton& automaton_;
  HistoryMonitor* monitor_;
  IsForbidden is_forbidden_;
  absl::flat_hash_map<LocalState, Fault> failures_;
  absl::flat_hash_map<LocalState, std::vector<Fault>> hangs_;
};

inline bool is_finished(Automaton& automaton, const State::Thread& thread) {
  return !thread.asleep_on && automaton.action(thread.local).kind == ActionKind::done;
}

}  // namespace pinproof::checker
