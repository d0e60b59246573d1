#include "checker/search/knowledge.hpp"

namespace pinproof::checker {

Knowledge::Knowledge(Automaton& automaton)
    : automaton_(automaton), usage_(automaton.program().locations().size()) {
  for (const Location& location : automaton.program().locations()) {
    values_.emplace_back().insert(location.initial);
  }
}

void Knowledge::add_state(LocalState state) {
  if (state >= is_known_.size()) {
    is_known_.resize(state + 1);
  }
  if (!is_known_[state]) {
    is_known_[state] = true;
    states_.push_back(state);
    usage_.add(automaton_.action(state));
    ++version_;
  }
}

void Knowledge::add_edge(LocalState from, LocalState to) {
  if (known_edges_.emplace(from, to).second) {
    add_state(from);
    add_state(to);
    edges_.emplace_back(from, to);
    ++version_;
  }
}

ValueId Knowledge::add_value(LocationId location, Value value) {
  const auto [id, is_new] = values_[location].insert(value);
  version_ += is_new ? 1 : 0;
  return id;
}

}  // namespace pinproof::checker
