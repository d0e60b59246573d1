#include "checker/history/spec_automaton.hpp"

#include <set>

namespace pinproof::checker {

const std::vector<SpecAutomaton::Step>& SpecAutomaton::steps(SpecState state, ThreadId thread, CallId call) {
  automaton_.budget().spend();
  const auto [entry, is_new] = steps_.try_emplace({state, thread, call});
  if (is_new) {
    const Call decoded = automaton_.program().call(call);
    std::vector<Specification::Step> found = specification_.steps(states_[state], thread, decoded);
    if (!rotation_.empty()) {
      check_symmetry(states_[state], thread, decoded, found);
    }
    for (Specification::Step& step : found) {
      entry->second.push_back({states_.id(std::move(step.state)), step.result});
    }
  }
  return entry->second;
}

void SpecAutomaton::expect_symmetry(const ThreadClasses& classes) {
  if (classes.empty()) {
    return;
  }
  rotation_ = identity_order(thread_count());
  for (const std::vector<ThreadId>& members : classes) {
    for (std::size_t rank = 0; rank < members.size(); ++rank) {
      rotation_[members[rank]] = members[(rank + 1) % members.size()];
    }
  }
  if (rotated(states_[0]) != states_[0]) {
    throw NotSymmetric(std::nullopt);
  }
}

void SpecAutomaton::check_symmetry(const Specification::State& state, ThreadId thread, const Call& call,
                                   const std::vector<Specification::Step>& steps) const {
  std::set<std::pair<Specification::State, std::optional<Value>>> expected;
  for (const Specification::Step& step : steps) {
    expected.emplace(rotated(step.state), step.result);
  }
  const auto new_name = static_cast<ThreadId>(std::ranges::find(rotation_, thread) - rotation_.begin());
  decltype(expected) found;
  for (Specification::Step& step : specification_.steps(rotated(state), new_name, call)) {
    found.emplace(std::move(step.state), step.result);
  }
  if (found != expected) {
    throw NotSymmetric(std::nullopt);
  }
}

SpecState SpecAutomaton::renamed(SpecState state, OrderId order) {
  const auto [entry, is_new] = renamed_.try_emplace({state, order});
  if (is_new) {
    entry->second = states_.id(specification_.renamed(states_[state], orders[order]).value());
  }
  return entry->second;
}

}  // namespace pinproof::checker
