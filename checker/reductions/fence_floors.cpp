#include "checker/reductions/fence_floors.hpp"

#include <bit>

namespace pinproof::checker {

FenceFloors::FenceFloors(const Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead,
                         Moves& moves)
    : slots_(layout.slots()), pending_(lookahead.row_count()) {
  Automaton& automaton = knowledge.automaton();
  automaton.budget().reserve(lookahead.row_count() * slots_ * (1 + sizeof(Accesses)));
  is_unfenced_.resize(lookahead.row_count() * slots_);
  avoidable_.resize(lookahead.row_count() * slots_);
  std::fill_n(is_unfenced_.begin(), slots_, 1);
  for (const LocalState state : knowledge.states()) {
    const Action& action = automaton.action(state);
    const Slot slot = has_location(action.kind) ? layout.slot_of[action.location] : absent;
    if (slot == absent) {
      continue;
    }
    const Lookahead::Row row = lookahead.row(state);
    is_unfenced_[row * slots_ + slot] = 1;
    avoidable_[row * slots_ + slot] = ~Accesses{0};
    if (slot < most_slots && moves.always_uses_message(state)) {
      const bool always_writes =
          action.kind == ActionKind::store || (action.kind == ActionKind::update && !moves.collapses(state));
      pending_[row] = Accesses{always_writes ? 3U : 1U} << (2 * slot);
    }
  }
  lookahead.propagate(knowledge, [&](Lookahead::Row from, Lookahead::Row to, const Knowledge::Edge& edge) {
    return (fence_kinds(automaton.action(edge.from)) & fence::seq_cst) == 0 &&
           include_bits(is_unfenced_.data() + from * slots_, is_unfenced_.data() + to * slots_, slots_);
  });
  lookahead.propagate(knowledge, [&](Lookahead::Row from, Lookahead::Row to, const Knowledge::Edge&) {
    bool grew = false;
    for (Slot slot = 0; slot < slots_; ++slot) {
      const Accesses made = is_unfenced_[to * slots_ + slot] == 0 ? pending_[from] : 0;
      const Accesses avoided = avoidable_[to * slots_ + slot] & ~made;
      grew |= include_bits(&avoidable_[from * slots_ + slot], &avoided, 1);
    }
    return grew;
  });
}

std::size_t FenceFloors::least_position(const State& state, ThreadId thread, Lookahead::Row row, Slot slot,
                                        bool is_parked) const {
  Word least = state.record(thread)[slot];
  if (is_unfenced_[row * slots_ + slot] != 0) {
    return least;
  }
  const std::size_t from_fence = state.layout().from_fence(slot);
  least = std::max(least, state.record(thread)[state.layout().view.fence_here + from_fence]);
  const Layout::Message& message = state.layout().message;
  for (Accesses left = ~avoidable_[row * slots_ + slot]; left != 0; left &= left - 1) {
    const int bit = std::countr_zero(left);
    const Slot used = bit / 2;
    if (used >= slots_) {
      break;
    }
    const bool writes = bit % 2 != 0;
    const bool is_parked_here = is_parked && ((pending_[row] >> bit) & 1U) != 0;
    std::size_t index = state.position(thread, used);
    while ((writes || is_parked_here) && state.is_closed(used, index)) {
      ++index;
    }
    least = std::max(
        least, state.message(used, index)[(writes ? message.sources : message.reader_sources) + from_fence]);
  }
  return least;
}

}  // namespace pinproof::checker
