#include "checker/search/state_graph.hpp"

#include <absl/container/flat_hash_map.h>

#include <numeric>
#include <queue>
#include <stdexcept>
#include <tuple>

namespace pinproof::checker {

template <class Visit>
void StateGraph::for_each_edge(StateId from, Visit visit) const {
  if (from >= first_edge_.size()) {
    return;
  }
  const std::size_t end = from + 1 < first_edge_.size() ? first_edge_[from + 1] : edges_.size();
  for (std::size_t index = first_edge_[from]; index < end; ++index) {
    visit(edges_[index]);
  }
}

std::vector<bool> StateGraph::can_freshly_reach(std::span<const StateId> targets) const {
  const auto state_count = static_cast<StateId>(first_edge_.size());
  std::vector<std::size_t> first_source(std::size_t{state_count} + 1);
  for (const Edge& edge : edges_) {
    first_source[edge.to] += edge.is_fresh ? 1 : 0;
  }
  std::partial_sum(first_source.begin(), first_source.end(), first_source.begin());
  std::vector<StateId> sources(first_source.back());
  for (StateId from = 0; from < state_count; ++from) {
    for_each_edge(from, [&](const Edge& edge) {
      if (edge.is_fresh) {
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

std::vector<StateGraph::Edge> StateGraph::simplest_path(std::span<const StateId> targets) const {
  // Dijkstra's algorithm, over pairs of a state and the thread that moved last.
  using Node = std::pair<StateId, std::uint16_t>;
  using Cost = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;
  struct Arrival {
    Node from;
    bool is_fresh;
  };
  using Candidate = std::tuple<Cost, Node, Node, bool>;

  const absl::flat_hash_set<StateId> is_target(targets.begin(), targets.end());
  const Node start{0, std::numeric_limits<std::uint16_t>::max()};
  absl::flat_hash_map<Node, Arrival> arrivals;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
  candidates.emplace(Cost{}, start, start, true);
  while (!candidates.empty()) {
    const auto [cost, node, from, is_fresh] = candidates.top();
    candidates.pop();
    if (!arrivals.try_emplace(node, Arrival{from, is_fresh}).second) {
      continue;
    }
    if (is_target.contains(node.first)) {
      std::vector<Edge> path;
      for (Node back = node; back != start; back = arrivals.at(back).from) {
        path.push_back({back.first, back.second, arrivals.at(back).is_fresh});
      }
      std::ranges::reverse(path);
      return path;
    }
    for_each_edge(node.first, [&, cost = cost, node = node](const Edge& edge) {
      const auto [switches, not_fresh, length] = cost;
      if (const Node next{edge.to, edge.thread}; !arrivals.contains(next)) {
        candidates.emplace(Cost{switches + (edge.thread != node.second ? 1 : 0),
                                not_fresh + (edge.is_fresh ? 0 : 1), length + 1},
                           next, node, edge.is_fresh);
      }
    });
  }
  throw std::logic_error("no path leads to a state that the search reached");
}

}  // namespace pinproof::checker
