// A Specification with numbered states, and no step computed twice.
#pragma once

#include <absl/container/node_hash_map.h>

#include <tuple>

#include "checker/automaton.hpp"
#include "checker/history/specification.hpp"
#include "checker/interner.hpp"

namespace pinproof::checker {

// State 0 is the initial one.
using SpecState = std::uint32_t;

class SpecAutomaton {
 public:
  struct Step {
    SpecState state;
    std::optional<Value> result;
  };

  SpecAutomaton(const Specification& specification, Automaton& automaton)
      : specification_(specification), automaton_(automaton) {
    states_.insert(specification.initial());
  }

  // The reference stays valid.
  const std::vector<Step>& steps(SpecState state, ThreadId thread, CallId call) {
    automaton_.budget().spend();
    const auto [entry, is_new] = steps_.try_emplace({state, thread, call});
    if (is_new) {
      for (auto& step : specification_.steps(states_[state], thread, automaton_.program().call(call))) {
        entry->second.push_back({states_.id(std::move(step.state)), step.result});
      }
    }
    return entry->second;
  }

  [[nodiscard]] bool can_end_as(SpecState state, const Outcome& outcome) const {
    return specification_.can_end_as(states_[state], outcome);
  }

  [[nodiscard]] const Specification::State& bytes(SpecState state) const { return states_[state]; }
  [[nodiscard]] ThreadId thread_count() const { return automaton_.program().thread_count(); }

 private:
  const Specification& specification_;
  Automaton& automaton_;
  Interner<Specification::State> states_;
  absl::node_hash_map<std::tuple<SpecState, ThreadId, CallId>, std::vector<Step>> steps_;
};

}  // namespace pinproof::checker
