#include "checker/reductions/ordered_atomics.hpp"

namespace pinproof::checker {

std::vector<LocationId> locations_guessed_ordered(const Knowledge& knowledge) {
  // A location with releasing writes is there to synchronise, and the guess would only cost a pass.
  constexpr AccessKinds excluded = access::plain | access::futex | access::seq_cst | access::releasing_write;
  std::vector<LocationId> ordered;
  for (LocationId location = 0; location < knowledge.usage().locations.size(); ++location) {
    const AccessKinds kinds = knowledge.usage().locations[location];
    if (kinds != 0 && (kinds & excluded) == 0 && knowledge.stands(Guess::ordered, location)) {
      ordered.push_back(location);
    }
  }
  return ordered;
}

void check_ordered_guess(State& state, Knowledge& knowledge) {
  const MaybeLocation raced = state.marks.race.location;
  if (raced && state.layout().is_ordered[*raced] != 0) {
    knowledge.refute(Guess::ordered, *raced);
    state.marks.race = {};
  }
}

}  // namespace pinproof::checker
