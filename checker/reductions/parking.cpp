#include "checker/reductions/parking.hpp"

#include "checker/search/window.hpp"

namespace pinproof::checker {

Parking::Site Parking::site_of(LocalState state) {
  if (state >= sites_.size()) {
    sites_.resize(state + 1);
  }
  if (!sites_[state]) {
    const bool is_calling = automaton_.action(state).kind == ActionKind::call;
    const LocalState site = is_calling ? automaton_.next(state).state : state;
    sites_[state] = {
        site, moves_.always_uses_message(site) ? layout_.slot_of[automaton_.action(site).location] : absent};
  }
  return *sites_[state];
}

void Parking::make_offers(State& state, const State& before, ThreadId mover, Slot inserted_at) {
  for (ThreadId id = 0; id < state.threads.size(); ++id) {
    State::Thread& thread = state.threads[id];
    const bool has_arrived = id == mover || before.threads[id].asleep_on;
    if (!has_arrived && (inserted_at == absent || pending_slot(thread) != inserted_at)) {
      continue;
    }
    thread.has_offer = 0;
    if (pending_slot(thread) != absent) {
      const LocalState site = site_of(thread.local).state;
      const Action& action = automaton_.action(site);
      thread.has_offer = Window(state, id, action.location).has_stale_choice(moves_, site, action) ? 1 : 0;
    }
  }
}

}  // namespace pinproof::checker
