// Fence floors: if a thread must pass a seq_cst fence before it next accesses a location, the floors count
// from the position that the fence is sure to give it there.
//
// Why no verdict changes: a seq_cst fence moves its thread up to the messages named by the reach
// `fence_here`, which only grows. The thread's pending access comes before the fence, and adds to that reach
// the sources of the message that it uses. Those grow along a list, so it adds at least those of the oldest
// in its window.
// A write needs an open message. A parked thread uses the newest, or one that is yet to be put behind an open
// one.
#pragma once

#include <vector>

#include "checker/reductions/lookahead.hpp"

namespace pinproof::checker {

// Requires layout.has_reaches().
class FenceFloors {
 public:
  FenceFloors(const Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead, Moves& moves);

  // No later access of the thread uses a message of the slot before this one.
  [[nodiscard]] std::size_t least_position(const State& state, ThreadId thread, Lookahead::Row row, Slot slot,
                                           bool is_parked) const;

 private:
  // The pending access, if it is sure to use a message.
  struct Pending {
    Slot slot = absent;
    bool always_writes = false;
  };

  std::size_t slots_;
  std::vector<std::uint8_t> is_unfenced_;  // by row and slot: an access may come before any seq_cst fence
  std::vector<Pending> pending_;           // by row
};

}  // namespace pinproof::checker
