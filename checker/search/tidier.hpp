// The reductions that make a state forget what cannot matter, run in turn after each transition.
#pragma once

#include <optional>

#include "checker/reductions/floors.hpp"
#include "checker/reductions/guarded_tokens.hpp"
#include "checker/reductions/shadowed_stores.hpp"

namespace pinproof::checker {

class Tidier {
 public:
  // `parking` is null where it is off.
  Tidier(Knowledge& knowledge, const Layout& layout, const Reductions& reductions, const Lookahead& lookahead,
         Moves& moves, Parking* parking);

  // Null unless a reduction rests on them. They must then be told of every write and fence.
  [[nodiscard]] const Guards* guards() const { return guards_ ? &*guards_ : nullptr; }
  void tidy(State& state, ThreadId mover);

 private:
  Automaton& automaton_;
  const Lookahead& lookahead_;
  bool clears_dead_views_;
  std::optional<Guards> guards_;
  std::optional<Floors> floors_;
  std::optional<GuardedTokens> tokens_;
  std::optional<ShadowedStores> shadowed_;
};

}  // namespace pinproof::checker
