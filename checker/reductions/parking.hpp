// Parking: a thread that waits at an access takes its stale choices at once, or not at all. It then keeps no
// old message alive at that location.
//
// A thread gets an offer when it arrives at an access, and when a message is inserted there behind the
// newest. While any offer stands only the first offered thread moves: it takes a stale choice, or it
// declines. With no offer it is parked, and uses only the newest message.
//
// Why no verdict changes: the machine accepts an execution's events in any order that respects program order
// and reads-from. So let each access happen as soon as its thread has arrived and the message that it uses
// exists. Then that message is the newest, or the thread has just arrived, or the message has just been
// inserted. Declining is a fresh step that changes nothing else, so hangs and sc outcomes are kept. A sleep
// depends on the order of steps, so an access that may end in one is never parked.
#pragma once

#include <optional>

#include "checker/search/moves.hpp"

namespace pinproof::checker {

class Parking {
 public:
  Parking(Automaton& automaton, const Layout& layout, Moves& moves)
      : automaton_(automaton), layout_(layout), moves_(moves) {}

  // The slot of the thread's pending access, if it can be parked there.
  Slot pending_slot(const State::Thread& thread) {
    return thread.asleep_on ? absent : site_of(thread.local).slot;
  }
  // `state` follows `before` by a transition of `mover`, which made a stale write to `inserted_at`, if any.
  void make_offers(State& state, const State& before, ThreadId mover, Slot inserted_at);

 private:
  // Where a thread stands once any pending call has begun.
  struct Site {
    LocalState state;
    Slot slot;
  };

  Site site_of(LocalState state);

  Automaton& automaton_;
  const Layout& layout_;
  Moves& moves_;
  std::vector<std::optional<Site>> sites_;
};

}  // namespace pinproof::checker
