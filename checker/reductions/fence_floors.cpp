#include "checker/reductions/fence_floors.hpp"

namespace pinproof::checker {

FenceFloors::FenceFloors(const Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead,
                         Moves& moves)
    : slots_(layout.slots()), is_unfenced_(lookahead.row_count() * slots_), pending_(lookahead.row_count()) {
  Automaton& automaton = knowledge.automaton();
  std::fill_n(is_unfenced_.begin(), slots_, 1);
  for (const LocalState state : knowledge.states()) {
    const Action& action = automaton.action(state);
    const Slot slot = has_location(action.kind) ? layout.slot_of[action.location] : absent;
    if (slot == absent) {
      continue;
    }
    const Lookahead::Row row = lookahead.row(state);
    is_unfenced_[row * slots_ + slot] = 1;
    if (moves.always_uses_message(state)) {
      const bool always_writes =
          action.kind == ActionKind::store || (action.kind == ActionKind::update && !moves.collapses(state));
      pending_[row] = {slot, always_writes};
    }
  }
  lookahead.propagate(knowledge, [&](Lookahead::Row from, Lookahead::Row to, const Knowledge::Edge& edge) {
    return (fence_kinds(automaton.action(edge.from)) & fence::seq_cst) == 0 &&
           include_bits(is_unfenced_.data() + from * slots_, is_unfenced_.data() + to * slots_, slots_);
  });
}

std::size_t FenceFloors::least_position(const State& state, ThreadId thread, Lookahead::Row row, Slot slot,
                                        bool is_parked) const {
  Word least = state.record(thread)[slot];
  if (is_unfenced_[row * slots_ + slot] != 0) {
    return least;
  }
  const std::size_t from_fence = slots_ + slot;
  least = std::max(least, state.record(thread)[state.layout().view.fence_here + from_fence]);
  const auto [used, always_writes] = pending_[row];
  if (used == absent) {
    return least;
  }
  std::size_t index = state.position(thread, used);
  while ((always_writes || is_parked) && state.is_closed(used, index)) {
    ++index;
  }
  const Layout::Message& message = state.layout().message;
  return std::max(
      least,
      state.message(used, index)[(always_writes ? message.sources : message.reader_sources) + from_fence]);
}

}  // namespace pinproof::checker
