// Guarded tokens: retire a token once every thread that could race with it is sure to be handed it first.
// What was done under a lock is then forgotten as the lock is released, whoever has heard of it so far.
//
// A guard is a location with acquiring updates. It covers the tokens that all its open messages hold. A
// thread is sure to get those if it cannot reach a conflicting access without an acquiring update of the
// guard.
//
// Why no verdict changes: an update reads an open message, so it acquires what is covered, provided that this
// stays covered. A new message made by an update has all of its source's view. So has one made by a store, if
// the store is sealed: it lands directly behind its thread's own acquiring update, and releases. That every
// store to a guard is sealed is a guess. Each store checks it, without relying on any token, and a pass that
// refutes it is not trusted. So the conflicting access would have held the token, and not raced.
#pragma once

#include <vector>

#include "checker/reductions/lookahead.hpp"

namespace pinproof::checker {

class GuardedTokens {
 public:
  GuardedTokens(Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead);

  // Call these once the thread has moved past each write and fence, to check the guess. `is_newest` says that
  // the write was appended.
  void after_update(State& state, ThreadId thread, LocationId location, Order order, bool is_newest) const;
  void after_store(State& state, ThreadId thread, LocationId location, Order order, bool is_newest) const;
  static void after_fence(State& state, ThreadId thread, Order order);

  void retire(State& state);

 private:
  [[nodiscard]] bool is_guard(LocationId location) const { return guard_of_[location] != absent; }
  // The tokens that the thread may conflict with before it has acquired from the guard.
  Word* exposed(Lookahead::Row row, std::size_t guard) {
    return exposed_.data() + (row * guards_.size() + guard) * token_words_;
  }

  void find_exposure(const Layout& layout);
  Word still_needed(const State& state, std::size_t word);

  Knowledge& knowledge_;
  const Lookahead& lookahead_;
  std::size_t token_words_;
  std::vector<Slot> guards_;
  std::vector<std::size_t> guard_of_;  // by location
  std::vector<Word> exposed_;
  std::vector<std::pair<std::size_t, Word>> covers_;  // guards, each with the tokens of one word
};

}  // namespace pinproof::checker
