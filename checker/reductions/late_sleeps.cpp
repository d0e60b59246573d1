#include "checker/reductions/late_sleeps.hpp"

namespace pinproof::checker {

std::vector<bool> find_early_wakes(const Knowledge& knowledge, Moves& moves) {
  std::vector<bool> is_early(knowledge.usage().locations.size(), true);
  for (const LocalState state : knowledge.states()) {
    const Action& action = knowledge.automaton().action(state);
    if (action.kind == ActionKind::wait && !moves.collapses(state)) {
      is_early[action.location] = false;
    }
  }
  return is_early;
}

}  // namespace pinproof::checker
