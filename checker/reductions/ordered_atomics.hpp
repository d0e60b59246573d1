// Ordered atomics: treat a relaxed atomic location as a plain one, for as long as happens-before orders all
// its accesses that conflict. A field that is atomic only to be safe, and is always used under a lock, then
// needs no list of messages, and its accesses become eager steps.
//
// Why no verdict changes: the guess is checked as races are, and a race there refutes it, so the pass is not
// trusted. Until the first such race each access happens after the newest write, so it can use no other
// message. That message's view is already the thread's, so reading it synchronises nothing more, and its
// coherence edges are part of happens-before, so they add nothing to psc.
#pragma once

#include <vector>

#include "checker/search/knowledge.hpp"

namespace pinproof::checker {

std::vector<LocationId> locations_guessed_ordered(const Knowledge& knowledge);

// If the last step raced on such a location, that is no fault of the program's. Refutes the guess instead.
void check_ordered_guess(State& state, Knowledge& knowledge);

}  // namespace pinproof::checker
