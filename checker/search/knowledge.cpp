#include "checker/search/knowledge.hpp"

namespace pinproof::checker {

Knowledge::Knowledge(Automaton& automaton)
    : automaton_(automaton),
      values_(automaton.program().locations().size()),
      refuted_(values_.size()),
      usage_(values_.size()) {
  for (LocationId location = 0; location < values_.size(); ++location) {
    add_value(location, automaton.program().locations()[location].initial);
  }
}

void Knowledge::add_state(LocalState state, ThreadId thread) {
  if (state >= threads_.size()) {
    threads_.resize(state + 1);
    last_edges_.resize(state + 1);
  }
  if (!threads_[state]) {
    threads_[state] = thread;
    states_.push_back(state);
    const Action& action = automaton_.action(state);
    usage_.add(action);
    // Code that compares and exchanges expects contention, and its loops collapse only on an atomic location.
    if (action.kind == ActionKind::compare_exchange) {
      refute(Guess::ordered, action.location);
    }
    ++version_;
  }
}

void Knowledge::look_up_edge(const Edge& edge, ThreadId thread) {
  if (known_edges_.emplace(edge.from, edge.to, edge.update_order).second) {
    add_state(edge.from, thread);
    add_state(edge.to, thread);
    edges_.push_back(edge);
    ++version_;
  }
  last_edges_[edge.from] = edge;
}

void Knowledge::add_access(const Action& action) {
  version_ += usage_.add(action) ? 1 : 0;
  refute(Guess::ordered, action.location);
}

ValueId Knowledge::add_value(LocationId location, Value value) {
  Values& values = values_[location];
  const auto [entry, is_new] = values.ids.try_emplace(value, value_count(location));
  if (is_new) {
    values.by_id.push_back(value);
    ++version_;
  }
  return entry->second;
}

const std::vector<std::string>& Knowledge::calls(ThreadId thread, LocalState state) const {
  if (const auto found = calls_.find(state); found != calls_.end()) {
    return found->second;
  }
  std::vector<std::string> names;
  for (const Context::Frame& frame : automaton_.program().context(thread, state).frames) {
    names.push_back(frame.name);
  }
  return calls_[state] = std::move(names);
}

bool Knowledge::gives_up(LocalState known, LocalState next) const {
  return automaton_.action(next).kind == ActionKind::failed &&
         automaton_.program().failure(thread_of(known), next).kind == Failure::Kind::limit;
}

void Knowledge::refute(Guess guess, LocationId location) {
  if (stands(guess, location)) {
    refuted_[location] |= static_cast<std::uint8_t>(guess);
    ++version_;
  }
}

}  // namespace pinproof::checker
