// Guarded floors: if a thread must take a lock before it next accesses a location, the floors count from the
// position that the lock is sure to give it there. A store made under the lock then replaces the one before
// it as the lock is released.
//
// Why no verdict changes: an acquiring update of a guard hands its thread at least the lowest position that
// any of the guard's open messages holds today (see guards.hpp), and positions never go back.
#pragma once

#include <vector>

#include "checker/reductions/guards.hpp"

namespace pinproof::checker {

class GuardedFloors {
 public:
  GuardedFloors(const Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead,
                const Guards& guards);

  // No later access of a thread in this row uses a message of the slot before this one.
  [[nodiscard]] std::size_t least_position(const State& state, Lookahead::Row row, Slot slot) const;

 private:
  // A bit for each of the first guards.
  using GuardSet = std::uint32_t;
  static constexpr std::size_t most_guards = 32;

  std::size_t slots_;
  std::vector<Slot> guards_;
  std::vector<GuardSet>
      avoidable_;  // by row and slot: guards that need not come before the next access there
};

}  // namespace pinproof::checker
