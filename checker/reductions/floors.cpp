#include "checker/reductions/floors.hpp"

#include <utility>

namespace pinproof::checker {
namespace {

std::size_t floor_of(const State& state, Slot slot, const Floors& floors) {
  std::size_t floor = state.message_count(slot) - 1;
  for (ThreadId id = 0; id < state.threads.size() && floor > 0; ++id) {
    const State::Thread& thread = state.threads[id];
    const Lookahead::Row row = floors.lookahead.row(thread.local);
    std::size_t position = state.position(id, slot);
    if (position >= floor || !floors.lookahead.has_next_use(row, slot)) {
      continue;
    }
    const Slot parked_at =
        floors.parking != nullptr && thread.has_offer == 0 ? floors.parking->pending_slot(thread) : absent;
    if (parked_at == slot) {
      continue;
    }
    if (floors.fences) {
      position = floors.fences->least_position(state, id, row, slot, parked_at != absent);
    }
    if (floors.guards) {
      position = std::max(position, floors.guards->least_position(state, row, slot));
    }
    floor = floors.lookahead.first_usable(state, row, slot, position, floor);
  }
  return floor;
}

}  // namespace

void Floors::raise(State& state) const {
  bool may_rise = true;
  while (std::exchange(may_rise, false) && state.extra_before.back() > 0) {
    for (Slot slot = 0; slot < state.layout().slots(); ++slot) {
      if (const std::size_t floor = floor_of(state, slot, *this); floor > 0) {
        state.drop_messages(slot, floor);
        // A fence floor depends on the oldest message of another location.
        may_rise = fences.has_value();
      }
    }
  }
}

}  // namespace pinproof::checker
