#include "checker/search/search.hpp"

#include <fmt/core.h>

#include "checker/search/history_screen.hpp"
#include "checker/search/state_graph.hpp"
#include "checker/search/stepper.hpp"

namespace pinproof::checker {
namespace {

Layout layout_for(const Knowledge& knowledge, const SearchOptions& options) {
  return {knowledge.usage(),
          {.model = options.model,
           .threads = knowledge.automaton().program().thread_count(),
           .detects_races = options.detects_races,
           .counts_operations = options.monitor != nullptr && options.monitor->needs_clocks()}};
}

class Pass {
 public:
  Pass(Knowledge& knowledge, const SearchOptions& options)
      : knowledge_(knowledge),
        options_(options),
        budget_(knowledge.automaton().budget()),
        planned_from_(knowledge.version()),
        layout_(layout_for(knowledge, options)),
        stepper_(knowledge, layout_, options.reductions, options.monitor, options.sought_paths),
        judge_(knowledge, options.monitor, options.is_forbidden),
        current_(layout_) {}

  // A pass that already cannot be trusted is given up after `patience` states.
  SearchResult run(std::uint64_t patience) {
    try {
      explore(patience);
    } catch (const LimitReached& limit) {
      result_.limit = limit.what();
    }
    const Budget::Waiver waiver(budget_);
    for (const auto& [fault, states] : sightings_) {
      result_.faults[fault] = steps_to(states);
    }
    result_.paths = stepper_.paths_taken();
    result_.states = store_.size();
    return result_;
  }

  [[nodiscard]] bool is_trusted() const { return knowledge_.version() == planned_from_; }
  [[nodiscard]] bool has_sought_paths() const {
    return options_.sought_paths != 0 && (options_.sought_paths & ~stepper_.paths_taken()) == 0;
  }

 private:
  void explore(std::uint64_t patience) {
    budget_.check();
    add(stepper_.initial_state());
    StateId layer_end = store_.size();
    for (StateId id = 0; id < store_.size(); ++id) {
      // Ending only between layers makes the faults found independent of the order within one.
      if (id == layer_end) {
        if (may_end_) {
          return;
        }
        layer_end = store_.size();
      }
      if (has_sought_paths() || (id > patience && !is_trusted())) {
        return;
      }
      expand(id);
    }
    if (is_trusted()) {
      sweep_graph();
    }
  }

  void sweep_graph() {
    find_livelocks();
    const std::vector<bool> is_sc = graph_.reached_without_stale_edges();
    for (const auto& [id, outcome] : outcomes_) {
      result_.outcomes.insert(outcome);
      if (is_sc[id]) {
        result_.sc_outcomes.insert(outcome);
      }
    }
    result_.is_exhaustive = true;
    result_.fails_screen = options_.screen != nullptr &&
                           !accepts_every_history(graph_, events_, outcomes_, *options_.screen, budget_);
  }

  void expand(StateId id) {
    store_.load(id, current_);
    graph_.begin_state();
    bool can_move = false;
    for (ThreadId thread = 0; thread < layout_.threads; ++thread) {
      stepper_.expand(current_, thread, [&](const Transition& transition) {
        const StateId to = add(transition.to);
        graph_.add_edge(
            {to, static_cast<std::uint16_t>(thread), transition.timing, events_.id(transition.events)});
        can_move |= transition.timing == Timing::fresh && to != id;
        // Large states take longer, and fill memory sooner.
        budget_.spend(1 + (transition.to.records.size() + transition.to.messages.size()) / 4096);
      });
    }
    if (!can_move && !std::ranges::binary_search(endings_, id)) {
      deadlocks_.push_back(id);
      sight(judge_.hang_faults(current_), id);
    }
  }

  // A step costs time in proportion to the square of a list's length, so a list that grows for ever would
  // take days to reach the memory limit.
  void limit_history(const State& state) const {
    constexpr std::size_t most_messages = 512;
    for (Slot slot = 0; state.extra_before.back() >= most_messages && slot < layout_.slots(); ++slot) {
      if (state.message_count(slot) > most_messages) {
        throw LimitReached(
            fmt::format("reached the limit of {} stores to {} that a thread may still read", most_messages,
                        knowledge_.automaton().program().locations()[layout_.location_of[slot]].name));
      }
    }
  }

  StateId add(const State& state) {
    limit_history(state);
    const auto [id, is_new] = store_.insert(state);
    if (is_new) {
      budget_.count_state();
      const Judgement judgement = judge_.judge(state);
      sight(judgement.faults, id);
      if (judgement.ends_execution()) {
        endings_.push_back(id);
      }
      if (judgement.ending && !judgement.ending->failure) {
        outcomes_[id] = judgement.ending->outcome;
      }
    }
    return id;
  }

  void sight(const std::vector<Fault>& faults, StateId id) {
    for (const Fault& fault : faults) {
      sightings_[fault].push_back(id);
      may_end_ |= ends_search(fault);
    }
  }

  [[nodiscard]] bool ends_search(const Fault& fault) const {
    if (!options_.sought) {
      return fault.verdict == Verdict::race || fault.verdict == Verdict::assertion ||
             fault.verdict == Verdict::error;
    }
    // A condition's verdict comes with every outcome.
    return fault.meets(*options_.sought) && fault.verdict != Verdict::condition;
  }

  // The hangs in which threads keep moving. Any other leads to a deadlock, which explains it better.
  void find_livelocks() {
    std::vector<StateId> stops = endings_;
    stops.insert(stops.end(), deadlocks_.begin(), deadlocks_.end());
    // On the way into a livelock, threads may still be in calls that will return.
    for (const StateId id : graph_.trapped_states(stops)) {
      store_.load(id, current_);
      sight(judge_.hang_faults(current_), id);
    }
  }

  std::vector<Step> steps_to(const std::vector<StateId>& targets) {
    stepper_.list_steps();
    std::vector<Step> steps;
    StateId from = 0;
    for (const StateGraph::Edge& edge : graph_.simplest_path(targets)) {
      store_.load(from, current_);
      bool is_found = false;
      stepper_.expand(current_, edge.thread, [&](const Transition& transition) {
        if (!is_found && transition.timing == edge.timing && store_.insert(transition.to).first == edge.to) {
          steps.insert(steps.end(), transition.steps.begin(), transition.steps.end());
          is_found = true;
        }
      });
      from = edge.to;
    }
    return steps;
  }

  Knowledge& knowledge_;
  const SearchOptions& options_;
  Budget& budget_;
  std::size_t planned_from_;
  Layout layout_;
  Stepper stepper_;
  Judge judge_;
  StateStore store_;
  StateGraph graph_;
  State current_;
  Interner<HistoryEvents> events_;
  std::map<StateId, Outcome> outcomes_;
  std::vector<StateId> endings_;
  std::vector<StateId> deadlocks_;
  std::map<Fault, std::vector<StateId>> sightings_;
  bool may_end_ = false;
  SearchResult result_;
};

}  // namespace

SearchResult scout(Knowledge& knowledge, const Reductions& reductions, const std::optional<Fault>& sought) {
  constexpr std::uint64_t patience = 1U << 19U;
  const SearchOptions options{
      .model = MemoryModel::sc, .reductions = reductions, .detects_races = false, .sought = sought};
  return Pass(knowledge, options).run(patience);
}

SearchResult search(Knowledge& knowledge, const SearchOptions& options) {
  constexpr std::uint64_t first_patience = 1U << 17U;
  std::uint64_t patience = first_patience;
  SearchResult earlier;
  try {
    while (true) {
      Pass pass(knowledge, options);
      SearchResult result = pass.run(patience);
      if (result.limit) {
        result.faults.merge(earlier.faults);
        return result;
      }
      // Under sc even an untrusted pass makes only real steps.
      if (pass.is_trusted() || (options.model == MemoryModel::sc && pass.has_sought_paths())) {
        return result;
      }
      patience = std::max(patience, 4 * result.states);
      earlier = std::move(result);
    }
  } catch (const LimitReached& limit) {
    earlier.limit = limit.what();
    return earlier;
  }
}

}  // namespace pinproof::checker
