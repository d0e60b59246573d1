// Generates the transitions out of a state: it joins the threads to the memory machine and the history
// monitor, applies the reductions, and tells the Knowledge what it meets.
#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <span>

#include "checker/history/monitor.hpp"
#include "checker/memory/machine.hpp"
#include "checker/reductions/lookahead.hpp"
#include "checker/search/moves.hpp"
#include "checker/search/step.hpp"

namespace pinproof::checker {

// What a transition adds to the history: a call at its start, a result at its end, both or neither.
using HistoryEvents = std::pair<std::optional<CallId>, std::optional<Value>>;

// Valid only while the visitor runs.
struct Transition {
  const State& to;
  Timing timing;
  HistoryEvents events;
  std::span<const Step> steps;  // empty unless the stepper lists them
};

class Stepper {
 public:
  using Visit = absl::FunctionRef<void(const Transition&)>;

  // `monitor` may be null.
  Stepper(Knowledge& knowledge, const Layout& layout, const Reductions& reductions, HistoryMonitor* monitor,
          PathSet sought_paths = 0);

  State initial_state();
  void expand(const State& from, ThreadId thread, Visit visit);

  void list_steps() { lists_steps_ = true; }
  [[nodiscard]] PathSet paths_taken() const { return paths_; }

 private:
  // The thread that is being expanded. `site` is its local state once any pending call has begun.
  struct Mover {
    const State& from;
    ThreadId thread;
    LocalState site;
    Visit visit;
  };

  void expand_store(const Mover& mover, const Action& action);
  void expand_read(const Mover& mover, const Action& action);
  void try_move(const Mover& mover, const Move& move, std::size_t index, bool is_spurious);
  bool access(const Mover& mover, const Move& move, std::size_t index);
  bool only_duplicates(const Mover& mover, const Move& move, std::size_t index);

  void begin(const Mover& mover);
  void end(const Mover& mover, Timing timing);
  void run_choiceless(ThreadId thread, const Action& action);
  void advance(ThreadId thread, Resumed next);
  void list(const Step& step);
  void list_collapsed(const Mover& mover, const Move& move, const Step& last, Value value);

  Knowledge& knowledge_;
  Automaton& automaton_;
  const Layout& layout_;
  Reductions reductions_;
  HistoryMonitor* monitor_;
  Moves moves_;
  std::optional<Lookahead> lookahead_;
  Machine machine_;
  State next_;
  HistoryEvents events_;
  bool lists_steps_ = false;
  std::vector<Step> steps_;
  PathSet paths_ = 0;
};

}  // namespace pinproof::checker
