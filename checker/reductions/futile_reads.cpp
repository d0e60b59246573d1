#include "checker/reductions/futile_reads.hpp"

namespace pinproof::checker {

bool changes_nothing(Automaton& automaton, LocalState state, Value value, const Move& move) {
  const bool keeps_value =
      move.kind == Move::Kind::read || (move.kind == Move::Kind::update && move.written == value);
  return keeps_value && past_fences(automaton, move).next.state == state;
}

bool is_deletable(const Layout& layout, LocationId location, const Move& move) {
  if (move.order == Order::plain || (layout.usage.locations[location] & access::plain) != 0) {
    return false;
  }
  return !layout.has_clocks() ||
         (move.kind == Move::Kind::read && move.order == Order::relaxed && layout.usage.fences == 0);
}

bool may_only_duplicate(const Layout& layout, Value value, const Move& move) {
  return layout.has_clocks() && move.kind == Move::Kind::update && move.written == value &&
         move.steps_before == 0 && !layout.has_reaches() && !releases(move.order);
}

bool left_duplicate(const State& state, LocationId location, std::size_t index) {
  const Layout& layout = state.layout();
  const Slot slot = layout.slot_of[location];
  if (slot == absent || !layout.is_weak) {
    return false;
  }
  const Word* source = state.message(slot, index) + Layout::Message::view;
  return std::equal(source, source + layout.view.words,
                    state.message(slot, index + 1) + Layout::Message::view);
}

}  // namespace pinproof::checker
