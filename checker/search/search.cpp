#include "checker/search/search.hpp"

#include "checker/search/pass.hpp"
#include "checker/search/walks.hpp"

namespace pinproof::checker {
namespace {

// An approximate search can be endless where the real one is small. So each time that it outgrows its plan,
// the exact search gets a share of the states that it took.
SearchResult try_exactly(Automaton& automaton, SearchOptions options, std::uint64_t states_taken) {
  constexpr std::uint64_t share = 16;
  options.reductions.fenced_loops = false;
  options.most_states = states_taken / share;
  Knowledge knowledge(automaton);
  return search(knowledge, options);
}

}  // namespace

SearchResult scout(Knowledge& knowledge, const Reductions& reductions, const std::optional<Fault>& sought) {
  constexpr std::uint64_t patience = 1U << 10U;
  const SearchOptions options{
      .model = MemoryModel::sc, .reductions = reductions, .detects_races = false, .sought = sought};
  Pass pass(knowledge, options);
  SearchResult result = pass.run(patience);
  try {
    if (pass.was_given_up()) {
      walk_to_learn(knowledge, options, 8 * patience);
    }
  } catch (const LimitReached& limit) {
    result.limit = limit.what();
  }
  return result;
}

SearchResult search(Knowledge& knowledge, const SearchOptions& options) {
  std::uint64_t patience = 1U << 12U;
  SearchResult earlier;
  try {
    while (true) {
      std::optional<Pass> pass(std::in_place, knowledge, options);
      SearchResult result = pass->run(patience);
      if (result.limit) {
        result.faults.merge(earlier.faults);
        return result;
      }
      // Under sc even an untrusted pass makes only real steps.
      if (pass->is_trusted() || (options.model == MemoryModel::sc && pass->has_sought_paths())) {
        return result;
      }
      const bool was_given_up = pass->was_given_up();
      pass.reset();
      earlier = std::move(result);
      if (was_given_up && earlier.is_approximate) {
        if (SearchResult exact = try_exactly(knowledge.automaton(), options, earlier.states); !exact.limit) {
          return exact;
        }
      }
      if (was_given_up) {
        patience = 16 * earlier.states;
        walk_to_learn(knowledge, options, patience / 2);
      }
    }
  } catch (const LimitReached& limit) {
    earlier.limit = limit.what();
    return earlier;
  }
}

}  // namespace pinproof::checker
