// Late sleeps: a thread in a collapsed loop goes to sleep only once the others have stopped making progress,
// and a wake that only such threads wait for runs in the same transition as the step before it.
//
// Why no verdict changes: in a collapsed loop, a sleep that ends leaves its thread as if it had not moved. So
// sleeps add no behaviour, and matter only as the cause of a hang. Under a weak model a thread that could
// sleep on a message still can until a wake comes, which would also have woken it. Take a state that hangs,
// and leave its sleepers awake. A fresh step of a thread that cannot sleep is a step of that state too, and
// leads to another that hangs. Sleeps are left out only where such a step leads to a later state of the pass,
// so they are made in the end. An early wake misses only sleeps that it would have ended.
#pragma once

#include <vector>

#include "checker/search/moves.hpp"

namespace pinproof::checker {

// Which of a thread's transitions to make. Only the sleeps of collapsed loops count as sleeps.
enum class Sleeps : std::uint8_t { included, left_out, only };

// By location: whether every wait on it is part of a collapsed loop.
std::vector<bool> find_early_wakes(const Knowledge& knowledge, Moves& moves);

}  // namespace pinproof::checker
