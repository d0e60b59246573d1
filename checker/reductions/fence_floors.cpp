#include "checker/reductions/fence_floors.hpp"

namespace pinproof::checker {

FenceFloors::FenceFloors(const Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead,
                         Moves& moves)
    : slots_(layout.slots()),
      is_unfenced_(lookahead.row_count() * slots_),
      inheritances_(lookahead.row_count()) {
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
      inheritances_[row] = {slot, always_writes ? layout.message.sources : layout.message.reader_sources};
    }
  }
  lookahead.propagate(knowledge, [&](Lookahead::Row from, Lookahead::Row to, const Knowledge::Edge& edge) {
    return (fence_kinds(automaton.action(edge.from)) & fence::seq_cst) == 0 &&
           include_bits(is_unfenced_.data() + from * slots_, is_unfenced_.data() + to * slots_, slots_);
  });
}

std::size_t FenceFloors::least_position(const State& state, ThreadId thread, Lookahead::Row row,
                                        Slot slot) const {
  Word least = state.record(thread)[slot];
  if (is_unfenced_[row * slots_ + slot] != 0) {
    return least;
  }
  const std::size_t from_fence = slots_ + slot;
  least = std::max(least, state.record(thread)[state.layout().view.fence_here + from_fence]);
  if (const auto [pending, offset] = inheritances_[row]; pending != absent) {
    least = std::max(least, state.message(pending, state.position(thread, pending))[offset + from_fence]);
  }
  return least;
}

}  // namespace pinproof::checker
