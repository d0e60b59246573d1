// Guards: the locations that have acquiring updates, as a lock does. Whatever all the open messages of a
// guard hold in their views, a thread is sure to be handed by its next acquiring update there. guarded_tokens
// and guarded_floors rest on that.
//
// Why: an update reads an open message, so it is enough that every new message has what is covered. One made
// by an update has all of its source's view. So has one made by a store, if the store is sealed: it lands
// directly behind its thread's own acquiring update, and releases. That every store to a guard is sealed is a
// guess. Each store checks it, and a pass that refutes it is not trusted. Nothing is lost on the way to the
// first store that is not sealed, so that one is always met.
#pragma once

#include <vector>

#include "checker/reductions/lookahead.hpp"

namespace pinproof::checker {

class Guards {
 public:
  Guards(Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead);

  // A guard is numbered by its place here.
  [[nodiscard]] const std::vector<Slot>& slots() const { return slots_; }
  // The guard from which the step acquires, or `absent`.
  [[nodiscard]] std::size_t passed_by(const Knowledge::Edge& edge) const;

  // These check the guess. The thread has moved past its update, but still stands at its store. `is_newest`
  // says that the write was appended.
  void after_update(State& state, ThreadId thread, LocationId location, Order order, bool is_newest) const;
  void after_store(State& state, ThreadId thread, LocationId location, Order order, bool is_newest) const;
  static void after_fence(State& state, ThreadId thread, Order order);

 private:
  [[nodiscard]] bool is_guard(LocationId location) const { return guard_of_[location] != absent; }

  Knowledge& knowledge_;
  const Lookahead& lookahead_;
  std::vector<Slot> slots_;
  std::vector<std::size_t> guard_of_;  // by location
};

}  // namespace pinproof::checker
