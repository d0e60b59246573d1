#include "checker/reductions/uncontended_steps.hpp"

namespace pinproof::checker {

bool is_uncontended(const State& state, ThreadId thread, LocationId location, bool only_reads,
                    const Lookahead& lookahead) {
  const Slot slot = state.layout().slot_of[location];
  const std::size_t count = state.message_count(slot);
  // The pass is to be repeated, and learns more if it leaves out nothing.
  if (!lookahead.has_foreseen(slot, state.value(slot, count - 1))) {
    return false;
  }
  for (ThreadId other = 0; other < state.threads.size(); ++other) {
    if (other == thread) {
      continue;
    }
    const Lookahead::Row row = lookahead.row(state.threads[other].local);
    const AccessKinds kinds = lookahead.accesses(row, slot);
    // A futex call is not an access of the execution, and depends on the order of steps.
    if ((kinds & access::futex) != 0) {
      return false;
    }
    const bool both_only_read = only_reads && (kinds & access::write) == 0;
    if (!both_only_read &&
        lookahead.first_usable(state, row, slot, state.position(other, slot), count) < count) {
      return false;
    }
  }
  return true;
}

}  // namespace pinproof::checker
