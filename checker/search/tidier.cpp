#include "checker/search/tidier.hpp"

#include "checker/reductions/dead_views.hpp"

namespace pinproof::checker {

Tidier::Tidier(Knowledge& knowledge, const Layout& layout, const Reductions& reductions,
               const Lookahead& lookahead, Moves& moves, Parking* parking)
    : automaton_(knowledge.automaton()), lookahead_(lookahead), clears_dead_views_(reductions.dead_views) {
  const bool raises_floors = reductions.floors && layout.is_weak;
  const bool guards_tokens = reductions.guarded_tokens && layout.token_words() != 0;
  // A guard says nothing of its own location.
  const bool guards_floors = reductions.guarded_floors && raises_floors && layout.slots() > 1;
  if ((guards_tokens || guards_floors) && guards_.emplace(knowledge, layout, lookahead).slots().empty()) {
    guards_.reset();
  }
  if (guards_ && guards_tokens) {
    tokens_.emplace(knowledge, layout, lookahead, *guards_);
  }
  if (raises_floors) {
    Floors& floors = floors_.emplace(Floors{lookahead, parking});
    if (reductions.fence_floors && layout.orders_fences) {
      floors.fences.emplace(knowledge, layout, lookahead, moves);
    }
    if (guards_ && guards_floors) {
      floors.guards.emplace(knowledge, layout, lookahead, *guards_);
    }
  }
  if (reductions.shadowed_stores && layout.is_weak) {
    shadowed_.emplace(knowledge, layout, lookahead, moves);
  }
}

void Tidier::tidy(State& state, ThreadId mover) {
  if (floors_) {
    floors_->raise(state);
  }
  if (clears_dead_views_) {
    clear_dead_views(state, mover, is_last(automaton_.action(state.threads[mover].local).kind), lookahead_);
  }
  if (tokens_) {
    tokens_->retire(state);
  }
  // Last, since the others make more views equal.
  if (shadowed_) {
    shadowed_->forget(state);
  }
}

}  // namespace pinproof::checker
