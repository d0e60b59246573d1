#include "checker/search/history_screen.hpp"

namespace pinproof::checker {

bool accepts_every_history(const StateGraph& graph, const Interner<HistoryEvents>& events,
                           const std::map<StateId, Outcome>& outcomes, HistoryMonitor& monitor,
                           Budget& budget) {
  using Node = std::pair<StateId, HistoryId>;
  std::vector<Node> unvisited = {{0, 0}};
  absl::flat_hash_set<Node> seen(unvisited.begin(), unvisited.end());
  while (!unvisited.empty()) {
    const Node node = unvisited.back();
    unvisited.pop_back();
    const auto outcome = outcomes.find(node.first);
    if (monitor.is_rejected(node.second) ||
        (outcome != outcomes.end() && !monitor.accepts(node.second, outcome->second))) {
      return false;
    }
    graph.for_each_edge(node.first, [&](const StateGraph::Edge& edge) {
      const auto& [call, result] = events[edge.events];
      HistoryId history = call ? monitor.after_call(node.second, edge.thread, *call, {}) : node.second;
      history = result ? monitor.after_result(history, edge.thread, *result) : history;
      if (seen.emplace(edge.to, history).second) {
        unvisited.emplace_back(edge.to, history);
      }
    });
    budget.spend();
  }
  return true;
}

}  // namespace pinproof::checker
