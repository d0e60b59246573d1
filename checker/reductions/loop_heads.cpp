#include "checker/reductions/loop_heads.hpp"

namespace pinproof::checker {

bool LoopHeads::keeps(LocalState head, const Move& move) {
  if (!stays_in_loop(head, move)) {
    return false;
  }
  if (head >= decisions_.size()) {
    decisions_.resize(head + 1);
  }
  std::optional<bool>& decision = decisions_[head];
  if (!decision) {
    decision = can_stand_for_loop(head);
  }
  return *decision;
}

bool LoopHeads::stays_in_loop(LocalState head, const Move& move) const {
  Automaton& automaton = knowledge_.automaton();
  const Action& next = automaton.action(move.next.state);
  // Most moves leave the location, which costs less to see.
  if (!reads_value(next.kind) || next.location != automaton.action(head).location ||
      !moves_.collapses(head)) {
    return false;
  }
  return moves_.loop_at(head)->has_try.contains({move.next.state, false});
}

bool LoopHeads::can_stand_for_loop(LocalState head) {
  const Knowledge::LoopCheck& check = *moves_.loop_at(head);
  if (!check.is_uniform) {
    return false;
  }
  for (ValueId value = 0; value < check.values; ++value) {
    const Move move = moves_.on(head, value);
    const bool stays = move.kind != Move::Kind::blocked && stays_in_loop(head, move);
    if (stays && (check.paths_of_head_alone & ~move.next.paths) != 0) {
      return false;
    }
  }
  const ThreadId thread = knowledge_.thread_of(head);
  return std::ranges::all_of(check.tries, [&](const Knowledge::LoopCheck::Try& retry) {
    return knowledge_.calls(thread, retry.first) == knowledge_.calls(thread, head);
  });
}

}  // namespace pinproof::checker
