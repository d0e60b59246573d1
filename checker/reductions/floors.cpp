#include "checker/reductions/floors.hpp"

#include <utility>

namespace pinproof::checker {
namespace {

std::size_t floor_of(const State& state, Slot slot, const Lookahead& lookahead, Parking* parking,
                     const FenceFloors* fences) {
  std::size_t floor = state.message_count(slot) - 1;
  for (ThreadId id = 0; id < state.threads.size() && floor > 0; ++id) {
    const State::Thread& thread = state.threads[id];
    const Lookahead::Row row = lookahead.row(thread.local);
    if (!lookahead.has_next_use(row, slot)) {
      continue;
    }
    const Slot parked_at =
        parking != nullptr && thread.has_offer == 0 ? parking->pending_slot(thread) : absent;
    if (parked_at != slot) {
      const std::size_t position = fences != nullptr
                                       ? fences->least_position(state, id, row, slot, parked_at != absent)
                                       : state.position(id, slot);
      floor = lookahead.first_usable(state, row, slot, position, floor);
    }
  }
  return floor;
}

}  // namespace

void raise_floors(State& state, const Lookahead& lookahead, Parking* parking, const FenceFloors* fences) {
  bool may_rise = true;
  while (std::exchange(may_rise, false) && state.extra_before.back() > 0) {
    for (Slot slot = 0; slot < state.layout().slots(); ++slot) {
      if (const std::size_t floor = floor_of(state, slot, lookahead, parking, fences); floor > 0) {
        state.drop_messages(slot, floor);
        // A fence floor depends on the oldest message of another location.
        may_rise = fences != nullptr;
      }
    }
  }
}

}  // namespace pinproof::checker
