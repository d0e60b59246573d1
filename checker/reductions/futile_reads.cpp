#include "checker/reductions/futile_reads.hpp"

namespace pinproof::checker {

bool changes_nothing(Automaton& automaton, LocalState state, Value value, const Move& move) {
  if (move.kind != Move::Kind::read && !(move.kind == Move::Kind::update && move.written == value)) {
    return false;
  }
  // A loop round with more fences than this is not worth recognising, and a loop may have nothing else.
  constexpr int most_fences = 8;
  LocalState next = move.next.state;
  for (int fences = 0; fences < most_fences && automaton.action(next).kind == ActionKind::fence; ++fences) {
    next = automaton.next(next).state;
  }
  return next == state;
}

bool is_deletable(const Layout& layout, LocationId location, const Move& move) {
  if (move.order == Order::plain || (layout.usage.locations[location] & access::plain) != 0) {
    return false;
  }
  return !layout.has_clocks() ||
         (move.kind == Move::Kind::read && move.order == Order::relaxed && layout.usage.fences == 0);
}

}  // namespace pinproof::checker
