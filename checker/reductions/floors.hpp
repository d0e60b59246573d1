// Floors: forget the oldest messages of a location once no thread's next access to it can use them.
//
// Why no verdict changes: an access moves its thread's position to the message that it uses, and
// positions never go back. So a message below the first that any next access can use is never used
// again. The machine compares a position only with that of a message in use, so every position below
// the floor can stand for the floor itself.
#pragma once

#include "checker/reductions/fence_floors.hpp"
#include "checker/reductions/guarded_floors.hpp"
#include "checker/reductions/parking.hpp"

namespace pinproof::checker {

struct Floors {
  void raise(State& state) const;

  const Lookahead& lookahead;
  // These three raise the floors further, where they are on.
  Parking* parking = nullptr;
  std::optional<FenceFloors> fences;
  std::optional<GuardedFloors> guards;
};

}  // namespace pinproof::checker
