// Fence floors: if a thread must pass a seq_cst fence before it next accesses a location, the floors count
// from the position that the fence is sure to give it there.
//
// Why no verdict changes: a seq_cst fence moves its thread up to the messages named by the reach
// `fence_here`, which only grows. An access that must come before such a fence adds to that reach the sources
// of the message that it uses. Those grow along a list, and a new message has those of the one before it. So
// the access adds at least those of the oldest message in its window today. A write needs an open message. A
// parked thread uses the newest, or one that is yet to be put behind an open one.
#pragma once

#include <vector>

#include "checker/reductions/lookahead.hpp"

namespace pinproof::checker {

// Requires layout.orders_fences.
class FenceFloors {
 public:
  FenceFloors(const Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead, Moves& moves);

  // No later access of the thread uses a message of the slot before this one.
  [[nodiscard]] std::size_t least_position(const State& state, ThreadId thread, Lookahead::Row row, Slot slot,
                                           bool is_parked) const;

 private:
  // Two bits for each of the first slots: an access that uses a message there, and one that also writes.
  using Accesses = std::uint64_t;
  static constexpr std::size_t most_slots = 32;

  std::size_t slots_;
  std::vector<Accesses> pending_;  // by row
  // By row and slot. The first says that the slot's next access may come before any seq_cst fence. The second
  // holds the accesses that need not come before the last such fence.
  std::vector<std::uint8_t> is_unfenced_;
  std::vector<Accesses> avoidable_;
};

}  // namespace pinproof::checker
