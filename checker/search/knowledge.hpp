// What the passes of a search have seen of a program: the local states that threads reached, the steps
// between them, and the values written. A pass is planned from this, and is trusted only if it adds
// nothing: then no execution leaves what the plan foresaw.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <utility>
#include <vector>

#include "checker/automaton.hpp"
#include "checker/interner.hpp"
#include "checker/memory/state.hpp"

namespace pinproof::checker {

class Knowledge {
 public:
  explicit Knowledge(Automaton& automaton);

  void add_state(LocalState state);
  void add_edge(LocalState from, LocalState to);
  // For an access inside a collapsed loop, whose own local state is never reached.
  void add_access(const Action& action) { version_ += usage_.add(action) ? 1 : 0; }
  ValueId add_value(LocationId location, Value value);

  [[nodiscard]] Value value(LocationId location, ValueId id) const { return values_[location][id]; }
  [[nodiscard]] ValueId value_count(LocationId location) const { return values_[location].size(); }

  // Both in the order that they were first seen.
  [[nodiscard]] const std::vector<LocalState>& states() const { return states_; }
  [[nodiscard]] const std::vector<std::pair<LocalState, LocalState>>& edges() const { return edges_; }

  [[nodiscard]] const Usage& usage() const { return usage_; }
  // Grows whenever anything is added.
  [[nodiscard]] std::size_t version() const { return version_; }
  [[nodiscard]] Automaton& automaton() const { return automaton_; }

 private:
  Automaton& automaton_;
  std::vector<bool> is_known_;
  std::vector<LocalState> states_;
  absl::flat_hash_set<std::pair<LocalState, LocalState>> known_edges_;
  std::vector<std::pair<LocalState, LocalState>> edges_;
  std::vector<Interner<Value>> values_;
  Usage usage_;
  std::size_t version_ = 0;
};

}  // namespace pinproof::checker
