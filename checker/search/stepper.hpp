// Generates the transitions out of a state: it joins the threads to the memory machine and the history
// monitor, applies the reductions, and tells the Knowledge what it meets.
#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <span>

#include "checker/history/monitor.hpp"
#include "checker/memory/machine.hpp"
#include "checker/reductions/late_sleeps.hpp"
#include "checker/reductions/loop_heads.hpp"
#include "checker/search/step_list.hpp"
#include "checker/search/tidier.hpp"
#include "checker/search/window.hpp"

namespace pinproof::checker {

// Valid only while the visitor runs.
struct Transition {
  const State& to;
  Timing timing;
  std::span<const Action* const> events;  // its calls and results
  const StepList& listed;                 // empty unless the stepper lists them
};

class Stepper {
 public:
  using Visit = absl::FunctionRef<void(const Transition&)>;

  // `monitor` may be null.
  Stepper(Knowledge& knowledge, const Layout& layout, const Reductions& reductions, HistoryMonitor* monitor,
          PathSet sought_paths = 0);

  State initial_state();
  // If there is one, no other thread may be expanded.
  [[nodiscard]] std::optional<ThreadId> offered_thread(const State& state) const;
  // Returns whether it left out a sleep.
  bool expand(const State& from, ThreadId thread, Visit visit, Sleeps sleeps = Sleeps::included);

  // `retry_state` is that of the thread that is expanded next, from its last StepList.
  void list_steps(std::optional<LocalState> retry_state = std::nullopt) {
    lists_steps_ = true;
    retry_state_ = retry_state;
  }
  [[nodiscard]] PathSet paths_taken() const { return paths_; }
  // Whether it has made a move that may be in no execution: see reductions/fenced_loops.
  [[nodiscard]] bool is_approximate() const { return is_approximate_; }

 private:
  // The thread that is being expanded. `site` is its local state once any pending call has begun.
  struct Mover {
    const State& from;
    ThreadId thread;
    LocalState site;
    Visit visit;
  };

  // Of a list's messages, from `begin` to before `end`.
  struct Range {
    std::size_t begin;
    std::size_t end;
  };

  Range choices(const Mover& mover, const Window& window);
  void expand_store(const Mover& mover, const Action& action);
  bool expand_read(const Mover& mover, const Action& action, Sleeps sleeps);
  void try_move(const Mover& mover, const Move& move, std::size_t index, bool is_spurious);
  void decline_offer(const Mover& mover);

  // A transition is built in next_, from begin() to end().
  void begin(const Mover& mover);
  void end(const Mover& mover, Timing timing);
  void tidy_and_visit(const Mover& mover, Timing timing);
  void run_on(ThreadId thread);
  bool take_eager_step(ThreadId thread);
  bool may_hurry(ThreadId thread, LocalState site);

  // These make the step that is pending in next_, and return false if seq_cst order forbids it.
  void enter(ThreadId thread, LocalState site);
  bool make_store(ThreadId thread, const Action& action, std::size_t index);
  bool make_move(ThreadId thread, const Move& move, std::size_t index, bool is_alternative);
  void make_fence(ThreadId thread, Order order);
  void run_choiceless(ThreadId thread, const Action& action);
  void advance(ThreadId thread, Resumed next, Order update_order = Order::plain);
  void list(const Step& step);

  Knowledge& knowledge_;
  Automaton& automaton_;
  const Layout& layout_;
  Reductions reductions_;
  HistoryMonitor* monitor_;
  Moves moves_;
  std::optional<Lookahead> lookahead_;
  std::optional<Parking> parking_;
  std::optional<Tidier> tidier_;
  const Guards* guards_ = nullptr;
  LoopHeads loop_heads_;
  std::vector<bool> early_wakes_;
  Machine machine_;
  State next_;
  Slot inserted_at_ = absent;  // where the transition made a stale write
  std::vector<const Action*> events_;
  bool lists_steps_ = false;
  std::optional<LocalState> retry_state_;
  StepList listed_;
  PathSet paths_ = 0;
  bool is_approximate_ = false;
};

}  // namespace pinproof::checker
