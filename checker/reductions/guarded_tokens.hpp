// Guarded tokens: retire a token once every thread that could race with it is sure to be handed it first.
// What was done under a lock is then forgotten as the lock is released, whoever has heard of it so far.
//
// Why no verdict changes: a guard covers the tokens that all its open messages hold (see guards.hpp). A
// thread that cannot reach a conflicting access without an acquiring update of that guard would have held the
// token there, and not raced.
#pragma once

#include <vector>

#include "checker/reductions/guards.hpp"

namespace pinproof::checker {

class GuardedTokens {
 public:
  GuardedTokens(const Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead,
                const Guards& guards);

  void retire(State& state);

 private:
  // The tokens that the thread may conflict with before it has acquired from the guard.
  Word* exposed(Lookahead::Row row, std::size_t guard) {
    return exposed_.data() + (row * guards_.size() + guard) * token_words_;
  }

  Word still_needed(const State& state, std::size_t word);

  const Lookahead& lookahead_;
  std::size_t token_words_;
  std::vector<Slot> guards_;
  std::vector<Word> exposed_;
  std::vector<std::pair<std::size_t, Word>> covers_;  // guards, each with the tokens of one word
};

}  // namespace pinproof::checker
