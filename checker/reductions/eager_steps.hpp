// Eager steps: run fences, and accesses to locations that are only ever accessed plainly, in the same
// transition as the step before them.
//
// Why no verdict changes: a fence reads no value, and the machine accepts an execution's events in any
// order that respects program order and reads-from. Until the first race, a plain access is ordered by
// happens-before with every access that it conflicts with, so it commutes with all that could come
// between. Races are found from happens-before, not from adjacency. An operation that returns sooner
// only precedes more, so no history that is not linearizable is lost.
//
// Under a weak model precedence is happens-before, which no reordering of steps changes. So there an
// operation also begins eagerly, if its first action is eager or it has none.
//
// Past a race none of this holds, so a search that must look on from one is repeated without the rule.
#pragma once

#include "checker/memory/layout.hpp"

namespace pinproof::checker {

// A transition must end even if its thread spins on a plain variable.
inline constexpr std::size_t most_eager_steps = 64;

inline bool is_eager(const Layout& layout, const Action& action) {
  const bool is_plain_access =
      (action.kind == ActionKind::load || action.kind == ActionKind::store) && action.order == Order::plain;
  return action.kind == ActionKind::fence || action.kind == ActionKind::result ||
         (is_plain_access && layout.slot_of[action.location] == absent);
}

}  // namespace pinproof::checker
