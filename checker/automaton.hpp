// A Program's threads as an automaton that is built on demand, so that no step is computed twice.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <optional>
#include <tuple>

#include "checker/budget.hpp"
#include "checker/program.hpp"

namespace pinproof::checker {

// Whether the action's reply depends on a location's value.
constexpr bool reads_value(ActionKind kind) {
  return kind == ActionKind::load || kind == ActionKind::update || kind == ActionKind::compare_exchange ||
         kind == ActionKind::wait;
}

constexpr bool has_location(ActionKind kind) {
  return reads_value(kind) || kind == ActionKind::store || kind == ActionKind::wake;
}

constexpr bool is_last(ActionKind kind) {
  return kind == ActionKind::done || kind == ActionKind::diverged || kind == ActionKind::failed;
}

class Automaton {
 public:
  Automaton(Program& program, Budget& budget) : program_(program), budget_(budget) {}

  // The reference stays valid.
  const Action& action(LocalState state) {
    if (state >= actions_.size() || !actions_[state]) {
      fetch_action(state);
    }
    return *actions_[state];
  }

  Resumed next(LocalState state, Reply reply = {});
  // What an `update` action writes over `old`.
  [[nodiscard]] Value updated(const Action& action, Value old) const;

  [[nodiscard]] Program& program() const { return program_; }
  [[nodiscard]] Budget& budget() const { return budget_; }

 private:
  void fetch_action(LocalState state);

  Program& program_;
  Budget& budget_;
  std::deque<std::optional<Action>> actions_;
  absl::flat_hash_map<std::tuple<LocalState, bool, Value>, Resumed> edges_;
};

}  // namespace pinproof::checker
