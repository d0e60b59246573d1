#include "checker/search/moves.hpp"

#include "checker/reductions/futile_reads.hpp"

namespace pinproof::checker {

Moves::Moves(const Knowledge& knowledge, const Layout& layout, const Reductions& reductions,
             PathSet sought_paths)
    : knowledge_(knowledge),
      layout_(layout),
      reductions_(reductions),
      sought_paths_(sought_paths),
      loops_(knowledge, layout, false) {
  // Deleting a fence could lose precedence.
  if (reductions.fenced_loops && (layout.usage.fences & fence::seq_cst) != 0 && !layout.has_clocks()) {
    fenced_loops_.emplace(knowledge, layout, true);
  }
}

LoopCollapse* Moves::collapser_of(LocalState state) {
  if (!reductions_.loop_collapse) {
    return nullptr;
  }
  // A loop with fences may begin with one that has none, such as a wait for a lock bit.
  if (fenced_loops_ && fenced_loops_->loop_at(state) != nullptr) {
    return &*fenced_loops_;
  }
  return loops_.loop_at(state) != nullptr ? &loops_ : nullptr;
}

Move Moves::on(LocalState state, ValueId value) {
  const std::uint64_t key = std::uint64_t{state} << 32U | value;
  if (const auto found = moves_.find(key); found != moves_.end()) {
    return found->second;
  }
  Automaton& automaton = knowledge_.automaton();
  const Value read = knowledge_.value(automaton.action(state).location, value);
  // A run can be missing only for a value that is new in this pass, which is then repeated.
  LoopCollapse* loops = collapser_of(state);
  const std::optional<Move> run = loops != nullptr ? loops->solo_run(state, read) : std::nullopt;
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
  return action.kind == ActionKind::store || !collapses(state) || !loop_at(state)->sleeps;
}

Move Moves::unless_futile(LocalState state, Value value, Move move) const {
  Automaton& automaton = knowledge_.automaton();
  if (reductions_.futile_reads && is_deletable(layout_, automaton.action(state).location, move) &&
      changes_nothing(automaton, state, value, move) &&
      (past_fences(automaton, move).next.paths & sought_paths_) == 0) {
    move.kind = Move::Kind::blocked;
  }
  return move;
}

}  // namespace pinproof::checker
