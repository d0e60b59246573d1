// The transitions between a pass's states, for finding hangs and the simplest way to a failure.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "checker/search/state_store.hpp"

namespace pinproof::checker {

class StateGraph {
 public:
  struct Edge {
    StateId to;
    std::uint16_t thread;
    bool is_fresh;
  };

  // States are expanded in the order of their ids. Edges are added to the one most lately begun.
  void begin_state() { first_edge_.push_back(edges_.size()); }
  void add_edge(Edge edge) { edges_.push_back(edge); }

  // For each state, whether fresh edges lead from it to one of `targets`. Every state must be expanded.
  [[nodiscard]] std::vector<bool> can_freshly_reach(std::span<const StateId> targets) const;

  // From state 0 to one of `targets`, with the fewest switches of thread, then the fewest edges that are
  // not fresh, then the fewest edges.
  [[nodiscard]] std::vector<Edge> simplest_path(std::span<const StateId> targets) const;

 private:
  template <class Visit>
  void for_each_edge(StateId from, Visit visit) const;

  std::deque<std::size_t> first_edge_;
  std::deque<Edge> edges_;
};

}  // namespace pinproof::checker
