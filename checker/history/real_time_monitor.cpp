#include "checker/history/real_time_monitor.hpp"

namespace pinproof::checker {

RealTimeMonitor::RealTimeMonitor(SpecAutomaton& spec) : spec_(spec) {
  histories_.insert({{}, {Linearization{}}});
}

HistoryId RealTimeMonitor::after_call(HistoryId history, ThreadId thread, CallId call,
                                      std::span<const Word> /*clock*/) {
  if (const auto found = after_call_.find({history, thread, call}); found != after_call_.end()) {
    return found->second;
  }
  auto next = histories_[history];
  if (!is_rejected(history)) {
    next.first[thread] = call;
  }
  return after_call_[{history, thread, call}] = histories_.id(std::move(next));
}

HistoryId RealTimeMonitor::after_result(HistoryId history, ThreadId thread, Value result) {
  if (const auto found = after_result_.find({history, thread, result}); found != after_result_.end()) {
    return found->second;
  }
  PendingCalls pending = histories_[history].first;
  std::set<Linearization> kept;
  for (Linearization linearization : extend(pending, histories_[history].second)) {
    const auto taken = linearization.second.extract(thread);
    if (taken && taken.mapped() == result) {
      kept.insert(std::move(linearization));
    }
  }
  pending.erase(thread);
  if (kept.empty()) {
    pending.clear();
  }
  return after_result_[{history, thread, result}] = histories_.id({std::move(pending), std::move(kept)});
}

// Lets the pending calls take any further steps, in any order.
std::set<RealTimeMonitor::Linearization> RealTimeMonitor::extend(const PendingCalls& pending,
                                                                 std::set<Linearization> linearizations) {
  std::vector<Linearization> unextended(linearizations.begin(), linearizations.end());
  while (!unextended.empty()) {
    const auto [state, results] = std::move(unextended.back());
    unextended.pop_back();
    for (const auto& [thread, call] : pending) {
      if (results.contains(thread)) {
        continue;
      }
      for (const SpecAutomaton::Step& step : spec_.steps(state, thread, call)) {
        Linearization next{step.state, results};
        if (step.result) {
          next.second[thread] = *step.result;
        }
        if (linearizations.insert(next).second) {
          unextended.push_back(std::move(next));
        }
      }
    }
  }
  return linearizations;
}

bool RealTimeMonitor::accepts(HistoryId history, const Outcome& outcome) {
  return std::ranges::any_of(histories_[history].second, [&](const Linearization& linearization) {
    return spec_.can_end_as(linearization.first, outcome);
  });
}

}  // namespace pinproof::checker
