// RC11's condition that psc, the order of seq_cst events, has no cycle.
//
// A new event can point backwards in psc only by landing before an existing message in modification
// order. So a set of seq_cst events is summarised by its reach: for each location, the latest message
// through which such an edge would get to the set. A step is refused when the new event would reach
// its own predecessors. Every function here requires layout.has_reaches().
#pragma once

#include <vector>

#include "checker/memory/state.hpp"

namespace pinproof::checker {

class SeqCstOrder {
 public:
  // Before every event, if the layout orders accesses. A fence has no location.
  static void begin_event(State& state, ThreadId thread, MaybeLocation location);

  // After the thread has acquired from message `index`, or has inserted it. False if psc gains a cycle.
  bool add_read(State& state, ThreadId thread, Slot slot, std::size_t index, bool is_seq_cst);
  bool add_write(State& state, ThreadId thread, Slot slot, std::size_t index, bool is_seq_cst);

  // Between a seq_cst fence's acquire and its release, if the layout orders fences.
  static void add_fence(State& state, ThreadId thread);

 private:
  // On entry predecessors_ holds those that the access gains from its place in modification order.
  bool settle(State& state, ThreadId thread, Slot slot, std::size_t index, bool is_seq_cst);

  // Whatever the access points back to inherits the access's predecessors.
  void patch_reaches(State& state, Slot slot, std::size_t index);

  std::vector<Word> predecessors_;
  std::vector<Word> fences_;
};

}  // namespace pinproof::checker
