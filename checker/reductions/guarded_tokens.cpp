#include "checker/reductions/guarded_tokens.hpp"

#include "checker/memory/races.hpp"

namespace pinproof::checker {

GuardedTokens::GuardedTokens(const Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead,
                             const Guards& guards)
    : lookahead_(lookahead), token_words_(layout.token_words()), guards_(guards.slots()) {
  Automaton& automaton = knowledge.automaton();
  const std::size_t row_words = guards_.size() * token_words_;
  automaton.budget().reserve(lookahead.row_count() * row_words * sizeof(Word));
  exposed_.resize(lookahead.row_count() * row_words);
  std::fill_n(exposed_.begin(), row_words, std::numeric_limits<Word>::max());
  for (const LocalState state : knowledge.states()) {
    const Action& action = automaton.action(state);
    for (std::size_t guard = 0; guard < guards_.size() && has_location(action.kind); ++guard) {
      add_conflicting_tokens(layout, action.location, access_kinds(action),
                             exposed(lookahead.row(state), guard));
    }
  }
  lookahead.propagate(knowledge, [&](Lookahead::Row from, Lookahead::Row to, const Knowledge::Edge& edge) {
    const std::size_t passed = guards.passed_by(edge);
    bool grew = false;
    for (std::size_t guard = 0; guard < guards_.size(); ++guard) {
      grew |= guard != passed && include_bits(exposed(from, guard), exposed(to, guard), token_words_);
    }
    return grew;
  });
}

void GuardedTokens::retire(State& state) {
  for (std::size_t word = 0; word < token_words_; ++word) {
    if (state.live_tokens()[word] != 0) {
      keep_only_tokens(state, word, still_needed(state, word));
    }
  }
}

Word GuardedTokens::still_needed(const State& state, std::size_t word) {
  const std::size_t offset = state.layout().view.tokens + word;
  const Word live = state.live_tokens()[word];
  covers_.clear();
  for (std::size_t guard = 0; guard < guards_.size(); ++guard) {
    const Slot slot = guards_[guard];
    Word covered = live;
    for (std::size_t index = 0; index < state.message_count(slot); ++index) {
      if (!state.is_closed(slot, index)) {
        covered &= state.message(slot, index)[Layout::Message::view + offset];
      }
    }
    if (covered != 0) {
      covers_.emplace_back(guard, covered);
    }
  }
  Word needed = covers_.empty() ? live : 0;
  for (ThreadId thread = 0; thread < state.threads.size() && needed != live; ++thread) {
    const Lookahead::Row row = lookahead_.row(state.threads[thread].local);
    Word lacking = live & lookahead_.conflicts(row)[word] & ~state.record(thread)[offset];
    for (const auto& [guard, covered] : covers_) {
      lacking &= exposed(row, guard)[word] | ~covered;
    }
    needed |= lacking;
  }
  return needed;
}

}  // namespace pinproof::checker
