// Says what is wrong with one state. The search and the replay share it.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "checker/fault.hpp"
#include "checker/history/monitor.hpp"
#include "checker/search/knowledge.hpp"

namespace pinproof::checker {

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

  [[nodiscard]] bool is_final(const State& state) const;
  // Everything but hangs, which one state cannot show.
  Judgement judge(const State& state);
  // For a state that is known to hang: one fault for each call that is left unfinished.
  [[nodiscard]] std::vector<Fault> hang_faults(const State& state) const;
  [[nodiscard]] std::vector<Fault> hang_faults(ThreadId thread, LocalState local) const;

 private:
  void judge_ending(const State& state, Judgement& judgement);

  const Knowledge& knowledge_;
  Automaton& automaton_;
  HistoryMonitor* monitor_;
  IsForbidden is_forbidden_;
  absl::flat_hash_map<LocalState, Fault> failures_;
};

inline bool is_finished(Automaton& automaton, const State::Thread& thread) {
  return !thread.asleep_on && automaton.action(thread.local).kind == ActionKind::done;
}

}  // namespace pinproof::checker
