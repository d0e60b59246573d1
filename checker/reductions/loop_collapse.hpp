// Loop collapse: replace a retry loop on one location by the access that ends it.
//
// The solo run from a local state on a value v lets every read of the location see v, until the thread
// writes, sleeps, turns to something else, or is back where it was. The retry states of q are those that
// q gets to by reading any values without ending such a run. The loop at q collapses when, for every
// value that the location can hold, all its retry states have the same solo run result, and q's run is
// ordered no more strongly than any access that ends one.
//
// Why no verdict changes: in any execution, the thread's last access of the loop ends a solo run from
// some retry state, on the value of one message. Delete the earlier accesses as for futile reads, and let
// the thread make q's solo run on that message. It writes the same value and goes to the same local
// state, with no more synchronisation. Conversely a solo run is a real execution, so nothing is added.
// A thread that is still in the loop has the same fresh steps as one at q, so hangs are kept too.
// Where happens-before is the precedence of a history, q's run must be ordered no more weakly either.
#pragma once

#include <optional>
#include <vector>

#include "checker/memory/layout.hpp"
#include "checker/reductions/fenced_loops.hpp"
#include "checker/search/knowledge.hpp"
#include "checker/search/move.hpp"

namespace pinproof::checker {

class LoopCollapse {
 public:
  // `passes_fences` is for reductions/fenced_loops.
  LoopCollapse(const Knowledge& knowledge, const Layout& layout, bool passes_fences)
      : knowledge_(knowledge),
        automaton_(knowledge.automaton()),
        layout_(layout),
        passes_fences_(passes_fences) {}

  // The loop that begins at the state, or null if none collapses there. Decided once for each state, from the
  // values known then.
  const Knowledge::LoopCheck* loop_at(LocalState state);
  // Empty when the run is not one that a single move can stand for.
  std::optional<Move> solo_run(LocalState state, Value value);
  // Whether a sample of the location's values shows the access pending in `state` being tried again.
  // Trying every value at every access would cost their product, so only these are looked at closely.
  bool may_retry(LocalState state);

 private:
  using Try = Knowledge::LoopCheck::Try;

  const Knowledge::LoopCheck* decide(LocalState head);
  bool extend(Knowledge::LoopCheck& check, LocationId location);
  [[nodiscard]] bool agrees_with_head(const Try& from, const Move& run, const Move& from_head) const;
  // Adds the states in which the access may be tried again. False if a try could not be deleted.
  bool add_retries(const Try& from, Value value, std::vector<Try>& retries);
  [[nodiscard]] Move as_sleep(Move move, std::optional<Order> strongest_read) const;
  PastFences after(const Move& move);
  bool is_retry(LocationId location, const Move& move);

  const Knowledge& knowledge_;
  Automaton& automaton_;
  const Layout& layout_;
  bool passes_fences_;
  std::vector<std::optional<const Knowledge::LoopCheck*>> decisions_;
};

}  // namespace pinproof::checker
