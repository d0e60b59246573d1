#include "checker/reductions/guarded_floors.hpp"

#include <bit>

namespace pinproof::checker {

GuardedFloors::GuardedFloors(const Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead,
                             const Guards& guards)
    : slots_(layout.slots()), guards_(guards.slots()) {
  Automaton& automaton = knowledge.automaton();
  automaton.budget().reserve(lookahead.row_count() * slots_ * sizeof(GuardSet));
  avoidable_.resize(lookahead.row_count() * slots_);
  std::fill_n(avoidable_.begin(), slots_, ~GuardSet{0});
  for (const LocalState state : knowledge.states()) {
    const Action& action = automaton.action(state);
    if (has_location(action.kind) && layout.slot_of[action.location] != absent) {
      avoidable_[lookahead.row(state) * slots_ + layout.slot_of[action.location]] = ~GuardSet{0};
    }
  }
  lookahead.propagate(knowledge, [&](Lookahead::Row from, Lookahead::Row to, const Knowledge::Edge& edge) {
    const std::size_t guard = guards.passed_by(edge);
    const GuardSet passed = guard < most_guards ? GuardSet{1} << guard : 0;
    bool grew = false;
    for (Slot slot = 0; slot < slots_; ++slot) {
      const GuardSet avoided = avoidable_[to * slots_ + slot] & ~passed;
      grew |= include_bits(&avoidable_[from * slots_ + slot], &avoided, 1);
    }
    return grew;
  });
}

std::size_t GuardedFloors::least_position(const State& state, Lookahead::Row row, Slot slot) const {
  Word least = 0;
  for (GuardSet left = ~avoidable_[row * slots_ + slot]; left != 0; left &= left - 1) {
    const auto number = static_cast<std::size_t>(std::countr_zero(left));
    if (number >= guards_.size()) {
      break;
    }
    const Slot guard = guards_[number];
    Word covered = std::numeric_limits<Word>::max();
    for (std::size_t index = 0; index < state.message_count(guard); ++index) {
      if (!state.is_closed(guard, index)) {
        covered = std::min(covered, state.message(guard, index)[Layout::Message::view + slot]);
      }
    }
    least = std::max(least, covered);
  }
  return least;
}

}  // namespace pinproof::checker
