// Shadowed stores: forget a message in the middle of a list, if nothing can be written behind it and the next
// message gives every reader what it would. A thread that will test one flag of a busy word then keeps one
// message for each change of that flag, not the word's whole history.
//
// Why no verdict changes: take an execution in which an access reads the forgotten message, and let it read
// the next one at the same point. It goes to the same local state and acquires the same view. It has one
// coherence edge fewer, and gives up only a gap that nobody can use. Nothing is added, because every step
// that is left is a step of the whole list. A sleep of a collapsed loop matters only as the cause of a hang
// (see late_sleeps), so two of those are alike if they are inside the same calls, by which a hang is named.
//
// Which gaps nobody can use: an update needs a value on which some known step writes. A store needs its
// thread to stand at or before the gap, and a thread that is sure to update first will stand behind a gap
// that can be used. So every gap before the first that passes either test is as good as closed.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <vector>

#include "checker/reductions/lookahead.hpp"

namespace pinproof::checker {

class ShadowedStores {
 public:
  ShadowedStores(const Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead, Moves& moves);

  void forget(State& state);

 private:
  // What the known accesses to one slot do with its values. Worked out on demand, since most values are never
  // in an old message.
  struct Readers {
    std::vector<LocalState> states;
    bool is_opaque = false;                 // trying a value ran into a limit, so none is tried again
    std::vector<std::optional<Uses>> uses;  // by value
    absl::flat_hash_map<std::pair<ValueId, ValueId>, Uses> unmatched_uses;
  };

  void close_dead_gaps(State& state, Slot slot);
  bool is_shadowed(const State& state, Slot slot, std::size_t index);
  Uses uses(Slot slot, ValueId value);
  // The reads and sleeps that `value` allows, and that `next` does not allow to the same effect.
  Uses unmatched_uses(Slot slot, ValueId value, ValueId next);

  bool sleep_alike(LocalState state, const Move& one, const Move& other);

  const Knowledge& knowledge_;
  const Lookahead& lookahead_;
  Moves& moves_;
  std::vector<Readers> readers_;            // by slot
  std::vector<std::uint8_t> stores_first_;  // by row and slot: a store may come before any update
};

}  // namespace pinproof::checker
