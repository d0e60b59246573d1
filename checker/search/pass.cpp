#include "checker/search/pass.hpp"

#include <fmt/core.h>

#include "checker/reductions/ordered_atomics.hpp"
#include "checker/search/spins.hpp"

namespace pinproof::checker {
namespace {

ThreadClasses classes_for(const Knowledge& knowledge, const SearchOptions& options) {
  const bool is_usable = options.reductions.symmetry && options.monitor == nullptr;
  return is_usable ? interchangeable_threads(knowledge.automaton().program()) : ThreadClasses{};
}

}  // namespace

Layout layout_for(const Knowledge& knowledge, const SearchOptions& options) {
  return {knowledge.usage(),
          {.model = options.model,
           .threads = knowledge.automaton().program().thread_count(),
           .detects_races = options.detects_races,
           .counts_operations = options.monitor != nullptr && options.monitor->needs_clocks(),
           .ordered = options.reductions.ordered_atomics ? locations_guessed_ordered(knowledge)
                                                         : std::vector<LocationId>{}}};
}

Pass::Pass(Knowledge& knowledge, const SearchOptions& options)
    : knowledge_(knowledge),
      options_(options),
      budget_(knowledge.automaton().budget()),
      planned_from_(knowledge.version()),
      layout_(layout_for(knowledge, options)),
      stepper_(knowledge, layout_, options.reductions, options.monitor, options.sought_paths),
      symmetry_(layout_, classes_for(knowledge, options)),
      judge_(knowledge, options.monitor, options.is_forbidden),
      current_(layout_) {
  if (options.screen != nullptr) {
    screen_.emplace(*options.screen);
  }
}

SearchResult Pass::run(std::uint64_t patience) {
  try {
    explore(patience);
  } catch (const LimitReached& limit) {
    result_.limit = limit.what();
  }
  result_.states = store_.size();
  const Budget::Waiver waiver(budget_);
  find_executions();
  result_.paths = stepper_.paths_taken();
  result_.is_approximate = stepper_.is_approximate();
  return std::move(result_);
}

void Pass::explore(std::uint64_t patience) {
  budget_.check();
  current_ = stepper_.initial_state();
  judge_new_state(current_, store_.insert(current_).first);
  StateId layer_end = store_.size();
  for (StateId id = 0; id < store_.size(); ++id) {
    // Ending only between layers makes the faults found independent of the order within one.
    if (id == layer_end) {
      if (may_end_) {
        return;
      }
      layer_end = store_.size();
    }
    if (id > options_.most_states) {
      throw LimitReached(fmt::format("reached the limit of {} states", options_.most_states));
    }
    was_given_up_ = id > patience && !is_trusted();
    if (has_sought_paths() || was_given_up_) {
      return;
    }
    expand(id);
  }
  if (is_trusted()) {
    sweep_graph();
  }
}

void Pass::expand(StateId id) {
  store_.load(id, current_);
  graph_.begin_state();
  const std::optional<ThreadId> offered = stepper_.offered_thread(current_);
  const Sleeps sleeps =
      options_.reductions.late_sleeps && layout_.is_weak ? Sleeps::left_out : Sleeps::included;
  bool can_move = false;
  bool has_progressed = false;
  sleepers_.clear();
  for (ThreadId thread = 0; thread < layout_.threads; ++thread) {
    // Threads that are alike in the state may still differ in a history, which the screen must follow.
    if (offered ? thread != *offered : !screen_ && symmetry_.repeats_previous(current_, thread)) {
      continue;
    }
    const Moved moved = expand_thread(id, thread, sleeps);
    can_move |= moved.has_fresh_edge;
    if (moved.has_left_out_sleep) {
      sleepers_.push_back(thread);
    } else {
      has_progressed |= moved.has_progressed;
    }
  }
  for (std::size_t index = 0; !has_progressed && index < sleepers_.size(); ++index) {
    can_move |= expand_thread(id, sleepers_[index], Sleeps::only).has_fresh_edge;
  }
  if (!can_move && !std::ranges::binary_search(endings_, id)) {
    deadlocks_.push_back(id);
    sight_hang(id);
  }
}

Pass::Moved Pass::expand_thread(StateId id, ThreadId thread, Sleeps sleeps) {
  Moved moved;
  const auto add_edge = [&](const Transition& transition) {
    const State& next = symmetry_.canonical(transition.to, thread);
    StateGraph::Edge edge{.thread = static_cast<std::uint16_t>(thread),
                          .thread_after = static_cast<std::uint16_t>(symmetry_.mover()),
                          .timing = transition.timing};
    if (screen_ && is_trusted()) {
      edge.label = screen_->label(transition.events, symmetry_.has_renamed() ? &symmetry_.order() : nullptr);
    }
    limit_history(next);
    const auto [to, is_new] = store_.insert(next);
    edge.to = to;
    graph_.add_edge(edge);
    if (is_new) {
      judge_new_state(next, to);
    }
    moved.has_fresh_edge |= transition.timing == Timing::fresh && to != id;
    moved.has_progressed |= transition.timing == Timing::fresh && to > id;
    // Large states take longer, and fill memory sooner.
    budget_.spend(1 + (next.records.size() + next.messages.size()) / 4096);
  };
  moved.has_left_out_sleep = stepper_.expand(current_, thread, add_edge, sleeps);
  return moved;
}

void Pass::judge_new_state(const State& state, StateId id) {
  budget_.count_state();
  if (!judge_.is_final(state)) {
    const Judgement judgement = judge_.judge(state);
    sight(judgement.faults, id);
    if (judgement.ends_execution()) {
      endings_.push_back(id);
    }
    return;
  }
  endings_.push_back(id);
  bool is_renamed = false;
  judge_arrangements(state, [&](const Judgement& arranged, const ThreadOrder& order) {
    sight(arranged.faults, id);
    if (!arranged.ending->failure) {
      outcomes_[arranged.ending->outcome].push_back(id);
      if (screen_) {
        screen_->add_ending(id, is_renamed ? &order : nullptr, arranged.ending->outcome);
      }
    }
    is_renamed = true;
    return true;
  });
}

// A final state stands for every arrangement of its interchangeable threads.
void Pass::judge_arrangements(const State& state,
                              absl::FunctionRef<bool(const Judgement&, const ThreadOrder&)> visit) {
  std::vector<LocalState> locals(layout_.threads);
  std::ranges::transform(state.threads, locals.begin(), &State::Thread::local);
  State arranged = state;
  for_each_arrangement(symmetry_.classes(), locals, [&](const ThreadOrder& order) {
    std::ranges::transform(order, arranged.threads.begin(),
                           [&](ThreadId thread) { return state.threads[thread]; });
    const bool goes_on = visit(judge_.judge(arranged), order);
    budget_.spend();
    return goes_on;
  });
}

// A step costs time in proportion to the square of a list's length, so a list that grows for ever would
// take days to reach the memory limit.
void Pass::limit_history(const State& state) const {
  constexpr std::size_t most_messages = 512;
  for (Slot slot = 0; state.extra_before.back() >= most_messages && slot < layout_.slots(); ++slot) {
    if (state.message_count(slot) > most_messages) {
      throw LimitReached(
          fmt::format("reached the limit of {} stores to {} that a thread may still read", most_messages,
                      knowledge_.automaton().program().locations()[layout_.location_of[slot]].name));
    }
  }
}

void Pass::sight(const std::vector<Fault>& faults, StateId id) {
  for (const Fault& fault : faults) {
    std::vector<StateId>& states = sightings_[fault];
    if (states.empty() || states.back() != id) {
      states.push_back(id);
    }
    may_end_ |= ends_search(fault);
  }
}

void Pass::sight_hang(StateId id) {
  for (ThreadId thread = 0; thread < layout_.threads; ++thread) {
    const std::vector<SpinStep> spin =
        spin_through_calls(knowledge_, current_, thread, current_.threads[thread].local);
    if (spin.empty() && !is_finished(knowledge_.automaton(), current_.threads[thread])) {
      sight(judge_.hang_faults(thread, current_.threads[thread].local), id);
    }
    for (const SpinStep& step : spin) {
      if (step.is_in_cycle) {
        sight(judge_.hang_faults(thread, step.to), id);
      }
    }
  }
}

bool Pass::ends_search(const Fault& fault) const {
  if (!options_.sought) {
    return fault.verdict == Verdict::race || fault.verdict == Verdict::assertion ||
           fault.verdict == Verdict::error;
  }
  // A condition's verdict comes with every outcome.
  return (options_.seeks_exactly ? fault == *options_.sought : fault.meets(*options_.sought)) &&
         fault.verdict != Verdict::condition;
}

void Pass::sweep_graph() {
  find_livelocks();
  const std::vector<bool> is_sc = graph_.reached_without_stale_edges();
  for (const auto& [outcome, states] : outcomes_) {
    result_.outcomes.insert(outcome);
    if (std::ranges::any_of(states, [&](StateId id) { return is_sc[id]; })) {
      result_.sc_outcomes.insert(outcome);
    }
  }
  result_.is_exhaustive = true;
  result_.fails_screen = screen_ && !screen_->accepts_every_history(graph_, store_.size(), budget_);
}

// The hangs in which threads keep moving. Any other leads to a deadlock, which explains it better.
void Pass::find_livelocks() {
  std::vector<StateId> stops = endings_;
  stops.insert(stops.end(), deadlocks_.begin(), deadlocks_.end());
  // On the way into a livelock, threads may still be in calls that will return.
  for (const StateId id : graph_.trapped_states(stops)) {
    store_.load(id, current_);
    sight_hang(id);
  }
}

}  // namespace pinproof::checker
