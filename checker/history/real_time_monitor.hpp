// Linearizability where an operation precedes all that are called after it returns.
//
// The monitor keeps every way in which the history so far could have been linearized: a specification
// state, and the results of the pending calls that have already taken effect. It keeps nothing else of
// the past, which is what lets executions merge.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <set>

#include "checker/history/monitor.hpp"
#include "checker/history/spec_automaton.hpp"

namespace pinproof::checker {

class RealTimeMonitor : public HistoryMonitor {
 public:
  explicit RealTimeMonitor(SpecAutomaton& spec);

  [[nodiscard]] bool needs_clocks() const override { return false; }
  HistoryId after_call(HistoryId history, ThreadId thread, CallId call, std::span<const Word> clock) override;
  HistoryId after_result(HistoryId history, ThreadId thread, Value result) override;
  [[nodiscard]] bool is_rejected(HistoryId history) const override {
    return histories_[history].second.empty();
  }
  bool accepts(HistoryId history, const Outcome& outcome) override;

 private:
  using PendingCalls = std::map<ThreadId, CallId>;
  using Linearization = std::pair<SpecState, std::map<ThreadId, Value>>;

  std::set<Linearization> extend(const PendingCalls& pending, std::set<Linearization> linearizations);

  SpecAutomaton& spec_;
  Interner<std::pair<PendingCalls, std::set<Linearization>>> histories_;
  absl::flat_hash_map<std::tuple<HistoryId, ThreadId, CallId>, HistoryId> after_call_;
  absl::flat_hash_map<std::tuple<HistoryId, ThreadId, Value>, HistoryId> after_result_;
};

}  // namespace pinproof::checker
