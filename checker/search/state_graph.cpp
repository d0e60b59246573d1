#include "checker/search/state_graph.hpp"

#include <absl/container/flat_hash_map.h>

#include <numeric>
#include <queue>

#include <tuple>

namespace pinproof::checker {

std::vector<bool> StateGraph::can_freshly_reach(std::span<const StateId> targets) const {
  const auto state_count = static_cast<StateId>(first_edge_.size());
  std::vector<std::size_t> first_source(std::size_t{state_count} + 1);
  for (const Edge& edge : edges_) {
    first_source[edge.to] += edge.timing == Timing::fresh ? 1 : 0;
  }
  std::partial_sum(first_source.begin(), first_source.end(), first_source.begin());
  std::vector<StateId> sources(first_source.back());
  for (StateId from = 0; from < state_count; ++from) {
    for_each_edge(from, [&](const Edge& edge) {
      if (edge.timing == Timing::fresh) {
        sources[--first_source[edge.to]] = from;
      }
    });
  }

  std::vector<bool> reaches(state_count);
  std::vector<StateId> unswept(targets.begin(), targets.end());
  for (const StateId target : targets) {
    reaches[target] = true;
  }
  while (!unswept.empty()) {
    const StateId state = unswept.back();
    unswept.pop_back();
    for (std::size_t index = first_source[state]; index < first_source[state + 1]; ++index) {
      if (!reaches[sources[index]]) {
        reaches[sources[index]] = true;
        unswept.push_back(sources[index]);
      }
    }
  }
  return reaches;
}

std::vector<bool> StateGraph::reached_without_stale_edges() const {
  std::vector<bool> is_reached(first_edge_.size());
  is_reached[0] = true;
  std::vector<StateId> unswept = {0};
  while (!unswept.empty()) {
    const StateId state = unswept.back();
    unswept.pop_back();
    for_each_edge(state, [&](const Edge& edge) {
      if (edge.timing != Timing::stale && !is_reached[edge.to]) {
        is_reached[edge.to] = true;
        unswept.push_back(edge.to);
      }
    });
  }
  return is_reached;
}

std::vector<StateGraph::Edge> StateGraph::simplest_path(std::span<const StateId> targets) const {
  std::optional<std::vector<Edge>> path = cheapest_path(targets, false);
  return path ? *path : cheapest_path(targets, true).value();
}

// Dijkstra's algorithm, over pairs of a state and the thread that moved last.
std::optional<std::vector<StateGraph::Edge>> StateGraph::cheapest_path(std::span<const StateId> targets,
                                                                       bool allows_stale) const {
  using Node = std::pair<StateId, std::uint16_t>;
  using Cost = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;
  using Arrival = std::pair<Node, Timing>;
  using Candidate = std::tuple<Cost, Node, Arrival>;

  const absl::flat_hash_set<StateId> is_target(targets.begin(), targets.end());
  const Node start{0, std::numeric_limits<std::uint16_t>::max()};
  absl::flat_hash_map<Node, Arrival> arrivals;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
  candidates.emplace(Cost{}, start, Arrival{});
  while (!candidates.empty()) {
    const auto [cost, node, arrival] = candidates.top();
    candidates.pop();
    if (!arrivals.try_emplace(node, arrival).second) {
      continue;
    }
    if (is_target.contains(node.first)) {
      std::vector<Edge> path;
      for (Node back = node; back != start; back = arrivals.at(back).first) {
        path.push_back({back.first, back.second, arrivals.at(back).second});
      }
      std::ranges::reverse(path);
      return path;
    }
    for_each_edge(node.first, [&, cost = cost, node = node](const Edge& edge) {
      const auto [switches, not_fresh, length] = cost;
      const Node next{edge.to, edge.thread};
      if ((allows_stale || edge.timing != Timing::stale) && !arrivals.contains(next)) {
        candidates.emplace(Cost{switches + (edge.thread != node.second ? 1 : 0),
                                not_fresh + (edge.timing == Timing::fresh ? 0 : 1), length + 1},
                           next, Arrival{node, edge.timing});
      }
    });
  }
  return std::nullopt;
}

}  // namespace pinproof::checker
