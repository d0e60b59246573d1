#include "checker/search/history_screen.hpp"

namespace pinproof::checker {

HistoryScreen::HistoryScreen(RealTimeMonitor& monitor) : monitor_(monitor) {
  links_.insert({std::numeric_limits<Label>::max(), Kind::call, 0});
}

HistoryScreen::Label HistoryScreen::label(std::span<const Action* const> events, const ThreadOrder* order) {
  Label label = 0;
  for (const Action* event : events) {
    label = links_.id(event->kind == ActionKind::call ? Link{label, Kind::call, event->call}
                                                      : Link{label, Kind::result, event->operand});
  }
  if (order != nullptr) {
    label = links_.id({label, Kind::renaming, monitor_.order_id(*order)});
  }
  if (label >= StateGraph::label_count) {
    throw LimitReached("reached the limit of 2^30 kinds of transition");
  }
  return label;
}

void HistoryScreen::add_ending(StateId state, const ThreadOrder* order, const Outcome& outcome) {
  endings_[state].emplace_back(label({}, order), outcome);
}

HistoryId HistoryScreen::follow(Label label, HistoryId history, ThreadId thread) {
  if (label == 0) {
    return history;
  }
  const auto [earlier, kind, value] = links_[label];
  history = follow(earlier, history, thread);
  switch (kind) {
    case Kind::call:
      return monitor_.after_call(history, thread, static_cast<CallId>(value), {});
    case Kind::result:
      return monitor_.after_result(history, thread, value);
    default:
      return monitor_.renamed(history, static_cast<OrderId>(value));
  }
}

bool HistoryScreen::accepts_at(StateId state, HistoryId history) {
  const auto found = endings_.find(state);
  return !monitor_.is_rejected(history) &&
         (found == endings_.end() || std::ranges::all_of(found->second, [&](const auto& ending) {
            return monitor_.accepts(follow(ending.first, history, 0), ending.second);
          }));
}

bool HistoryScreen::accepts_every_history(const StateGraph& graph, StateId state_count, Budget& budget) {
  using Node = std::pair<StateId, HistoryId>;
  constexpr HistoryId none = std::numeric_limits<HistoryId>::max();
  // Many states have only one history, which then needs no hashing.
  std::vector<HistoryId> first_histories(state_count, none);
  absl::flat_hash_set<Node> further_histories;
  std::vector<Node> unvisited;
  const auto reach = [&](StateId state, HistoryId history) {
    HistoryId& first = first_histories[state];
    if (first == none || (first != history && further_histories.emplace(state, history).second)) {
      first = first == none ? history : first;
      unvisited.emplace_back(state, history);
    }
  };
  reach(0, 0);
  while (!unvisited.empty()) {
    const Node node = unvisited.back();
    unvisited.pop_back();
    if (!accepts_at(node.first, node.second)) {
      return false;
    }
    graph.for_each_edge(node.first, [&](const StateGraph::Edge& edge) {
      reach(edge.to, follow(edge.label, node.second, edge.thread));
    });
    budget.spend();
  }
  return true;
}

}  // namespace pinproof::checker
