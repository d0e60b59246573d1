#include "model/engine/pruned_search.hpp"

#include <bit>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace pinproof::model {

std::optional<int> PrunedSearch::choose(std::span<const Word> state, ThreadSet enabled,
                                        const Footprint& last_step, std::string_view activity) {
  Choice choice = inherit_sleepers(last_step);
  const XXH128_hash_t hash = XXH3_128bits(state.data(), state.size_bytes());
  const auto [entry, is_new] = visits_.try_emplace(
      {hash.low64, hash.high64}, Visit{.id = static_cast<StateId>(visits_.size()), .skipped = enabled});
  Visit& visit = entry->second;

  if (mode_ == Mode::whole_graph) {
    if (is_new) {
      graph_.push_back({.activity = activity, .is_end = enabled == 0});
    }
    if (!path_.empty()) {
      graph_[visit.id].predecessors.push_back(path_.back().state);
    }
  }

  // A state that is met again still owes the steps that slept then and are awake now.
  choice.state = visit.id;
  choice.untried = visit.skipped & ~choice.asleep;
  choice.asleep &= visit.skipped;
  visit.skipped = choice.asleep;
  if (choice.untried == 0) {
    return std::nullopt;
  }
  take_untried(choice);
  path_.push_back(choice);
  return replay_choice();
}

PrunedSearch::Choice PrunedSearch::inherit_sleepers(const Footprint& last_step) {
  Choice choice;
  if (path_.empty() || mode_ != Mode::sleep_sets) {
    return choice;
  }
  Choice& parent = path_.back();
  parent.steps[parent.chosen] = last_step;
  for (ThreadSet rest = parent.asleep; rest != 0; rest &= rest - 1) {
    const int thread = std::countr_zero(rest);
    if (parent.steps[thread].commutes_with(last_step)) {
      choice.asleep |= 1U << thread;
      choice.steps[thread] = parent.steps[thread];
    }
  }
  return choice;
}

void PrunedSearch::take_untried(Choice& choice) {
  choice.chosen = std::countr_zero(choice.untried);
  choice.untried &= choice.untried - 1;
}

bool PrunedSearch::backtrack() {
  depth_ = 0;
  while (!path_.empty() && path_.back().untried == 0) {
    if (mode_ == Mode::whole_graph) {
      postorder_.push_back(path_.back().state);
    }
    path_.pop_back();
  }
  if (path_.empty()) {
    return false;
  }
  Choice& choice = path_.back();
  choice.asleep |= 1U << choice.chosen;
  take_untried(choice);
  return true;
}

std::optional<std::string_view> PrunedSearch::endless_activity() const {
  std::vector<bool> can_end(graph_.size());
  std::vector<StateId> pending;
  for (StateId state = 0; state < graph_.size(); ++state) {
    if (graph_[state].is_end) {
      can_end[state] = true;
      pending.push_back(state);
    }
  }
  while (!pending.empty()) {
    const StateId state = pending.back();
    pending.pop_back();
    for (const StateId predecessor : graph_[state].predecessors) {
      if (!can_end[predecessor]) {
        can_end[predecessor] = true;
        pending.push_back(predecessor);
      }
    }
  }
  // The first such state that the search left has only steps back up its path, so it is on a cycle.
  for (const StateId state : postorder_) {
    if (!can_end[state]) {
      return graph_[state].activity;
    }
  }
  return std::nullopt;
}

}  // namespace pinproof::model
