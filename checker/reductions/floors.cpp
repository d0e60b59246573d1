#include "checker/reductions/floors.hpp"

namespace pinproof::checker {
namespace {

bool is_usable(const State& state, Slot slot, std::size_t index, Uses uses) {
  return (uses & use::read) != 0 || ((uses & use::write_behind) != 0 && !state.is_closed(slot, index)) ||
         ((uses & use::sleep) != 0 && index >= state.wake_floor(slot));
}

}  // namespace

void raise_floors(State& state, const Lookahead& lookahead) {
  for (Slot slot = 0; slot < state.layout().slots(); ++slot) {
    std::size_t floor = state.message_count(slot) - 1;
    for (ThreadId thread = 0; thread < state.threads.size() && floor > 0; ++thread) {
      const Lookahead::Row row = lookahead.row(state.threads[thread].local);
      if (!lookahead.has_next_use(row, slot)) {
        continue;
      }
      for (std::size_t index = state.position(thread, slot); index < floor; ++index) {
        if (is_usable(state, slot, index, lookahead.next_uses(row, slot, state.value(slot, index)))) {
          floor = index;
        }
      }
    }
    if (floor > 0) {
      state.drop_messages(slot, floor);
    }
  }
}

}  // namespace pinproof::checker
