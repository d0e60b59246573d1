#include "checker/reductions/guarded_tokens.hpp"

#include "checker/memory/races.hpp"

namespace pinproof::checker {
namespace {

void end_holds(State& state, LocationId location) {
  for (State::Thread& thread : state.threads) {
    if (thread.holds == MaybeLocation(location)) {
      thread.holds = {};
      thread.is_hold_fenced = 0;
    }
  }
}

}  // namespace

GuardedTokens::GuardedTokens(Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead)
    : knowledge_(knowledge),
      lookahead_(lookahead),
      token_words_(layout.token_words()),
      guard_of_(layout.slot_of.size(), absent) {
  for (const Knowledge::Edge& edge : knowledge.edges()) {
    const LocationId location = knowledge.automaton().action(edge.from).location;
    if (acquires(edge.update_order) && !is_guard(location) && layout.slot_of[location] != absent &&
        knowledge.stands(Guess::sealed, location)) {
      guard_of_[location] = guards_.size();
      guards_.push_back(layout.slot_of[location]);
    }
  }
  if (!guards_.empty()) {
    find_exposure(layout);
  }
}

void GuardedTokens::find_exposure(const Layout& layout) {
  Automaton& automaton = knowledge_.automaton();
  const std::size_t row_words = guards_.size() * token_words_;
  automaton.budget().reserve(lookahead_.row_count() * row_words * sizeof(Word));
  exposed_.resize(lookahead_.row_count() * row_words);
  std::fill_n(exposed_.begin(), row_words, std::numeric_limits<Word>::max());
  for (const LocalState state : knowledge_.states()) {
    const Action& action = automaton.action(state);
    for (std::size_t guard = 0; guard < guards_.size() && has_location(action.kind); ++guard) {
      add_conflicting_tokens(layout, action.location, access_kinds(action),
                             exposed(lookahead_.row(state), guard));
    }
  }
  lookahead_.propagate(knowledge_, [&](Lookahead::Row from, Lookahead::Row to, const Knowledge::Edge& edge) {
    const std::size_t passed =
        acquires(edge.update_order) ? guard_of_[automaton.action(edge.from).location] : absent;
    bool grew = false;
    for (std::size_t guard = 0; guard < guards_.size(); ++guard) {
      grew |= guard != passed && include_bits(exposed(from, guard), exposed(to, guard), token_words_);
    }
    return grew;
  });
}

void GuardedTokens::after_update(State& state, ThreadId thread, LocationId location, Order order,
                                 bool is_newest) const {
  if (!is_guard(location)) {
    return;
  }
  end_holds(state, location);
  State::Thread& writer = state.threads[thread];
  const Lookahead::Row row = lookahead_.row(writer.local);
  // A hold that no store can follow would only tell equal states apart.
  const bool may_store =
      row == 0 || (lookahead_.next_uses(row, state.layout().slot_of[location], 0) & use::overwrite) != 0;
  if (acquires(order) && is_newest && may_store) {
    writer.holds = MaybeLocation(location);
    writer.is_hold_fenced = 0;
  }
}

void GuardedTokens::after_store(State& state, ThreadId thread, LocationId location, Order order,
                                bool is_newest) const {
  if (!is_guard(location)) {
    return;
  }
  const State::Thread& writer = state.threads[thread];
  const bool is_released = releases(order) || (order != Order::plain && writer.is_hold_fenced != 0);
  if (writer.holds != MaybeLocation(location) || !is_newest || !is_released) {
    knowledge_.refute(Guess::sealed, location);
  }
  end_holds(state, location);
}

void GuardedTokens::after_fence(State& state, ThreadId thread, Order order) {
  if (state.threads[thread].holds && releases(order)) {
    state.threads[thread].is_hold_fenced = 1;
  }
}

void GuardedTokens::retire(State& state) {
  for (std::size_t word = 0; word < token_words_ && !guards_.empty(); ++word) {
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
