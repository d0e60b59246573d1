// Loop heads: a thread that is still in a collapsed loop after it has written or slept is put back where the
// loop began. A waiter for a lock is then in one state, whatever it last saw in the lock's word, and whether
// or not it was the one that announced the waiters there.
//
// Why no verdict changes: loop_collapse shows that the head does all that its retry states do. Here the loop
// must also be uniform, so that each of them does all that the head does: it ends with the same order, and
// reads no more before it sleeps. They must be inside the same calls, by which a hang is named. A path that
// only the head would take must have been taken on the way back to it.
//
// A counterexample is still told in the steps of the state where the thread really is: see search/step_list.
#pragma once

#include <optional>
#include <vector>

#include "checker/search/moves.hpp"

namespace pinproof::checker {

class LoopHeads {
 public:
  LoopHeads(const Knowledge& knowledge, Moves& moves) : knowledge_(knowledge), moves_(moves) {}

  // Whether the thread is to stay in `head` after making the move from there.
  bool keeps(LocalState head, const Move& move);

 private:
  [[nodiscard]] bool stays_in_loop(LocalState head, const Move& move) const;
  bool can_stand_for_loop(LocalState head);

  const Knowledge& knowledge_;
  Moves& moves_;
  std::vector<std::optional<bool>> decisions_;  // by head
};

}  // namespace pinproof::checker
