#include "checker/search/moves.hpp"

#include "checker/reductions/futile_reads.hpp"

namespace pinproof::checker {

Move Moves::on(LocalState state, ValueId value) {
  const std::uint64_t key = std::uint64_t{state} << 32U | value;
  if (const auto found = moves_.find(key); found != moves_.end()) {
    return found->second;
  }
  Automaton& automaton = knowledge_.automaton();
  const Value read = knowledge_.value(automaton.action(state).location, value);
  // A run can be missing only for a value that is new in this pass, which is then repeated.
  const std::optional<Move> run = collapses(state) ? loops_.solo_run(state, read) : std::nullopt;
  return moves_[key] = unless_futile(state, read, run ? *run : single_move(automaton, state, read));
}

std::optional<Move> Moves::spurious_on(LocalState state, ValueId value) {
  Automaton& automaton = knowledge_.automaton();
  const Action& action = automaton.action(state);
  if (!action.may_fail_spuriously || knowledge_.value(action.location, value) != action.expected ||
      collapses(state)) {
    return std::nullopt;
  }
  return unless_futile(state, action.expected, spurious_failure(automaton, state));
}

bool Moves::always_uses_message(LocalState state) {
  const Action& action = knowledge_.automaton().action(state);
  if ((access_kinds(action) & ~access::futex) == 0) {
    return false;
  }
  return action.kind == ActionKind::store || !collapses(state) || !knowledge_.loop_check(state).sleeps;
}

Move Moves::unless_futile(LocalState state, Value value, Move move) const {
  Automaton& automaton = knowledge_.automaton();
  if (reductions_.futile_reads && is_deletable(layout_, automaton.action(state).location, move) &&
      changes_nothing(automaton, state, value, move) &&
      (past_fences(automaton, move).paths & sought_paths_) == 0) {
    move.kind = Move::Kind::blocked;
  }
  return move;
}

}  // namespace pinproof::checker
