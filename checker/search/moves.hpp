// The moves that one pass makes: single steps, less the futile ones, or whole collapsed loops.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>

#include "checker/reductions/loop_collapse.hpp"
#include "checker/reductions/reductions.hpp"
#include "checker/search/knowledge.hpp"
#include "checker/search/move.hpp"

namespace pinproof::checker {

class Moves {
 public:
  // No move that takes one of `sought_paths` counts as futile.
  Moves(const Knowledge& knowledge, const Layout& layout, const Reductions& reductions, PathSet sought_paths);

  // For a state whose action reads a value.
  Move on(LocalState state, ValueId value);
  // The further move of a weak compare-exchange, where it has one.
  std::optional<Move> spurious_on(LocalState state, ValueId value);
  // The collapsed loop that begins at the state, or null.
  const Knowledge::LoopCheck* loop_at(LocalState state) {
    LoopCollapse* loops = collapser_of(state);
    return loops != nullptr ? loops->loop_at(state) : nullptr;
  }
  bool collapses(LocalState state) { return collapser_of(state) != nullptr; }
  bool may_retry(LocalState state) { return loops_.may_retry(state); }
  // For a retry state of a loop that has no fences.
  std::optional<Move> solo_run(LocalState state, Value value) { return loops_.solo_run(state, value); }
  // Whether every move from the state reads or writes. A futex call does neither, and a loop may end in one.
  bool always_uses_message(LocalState state);

 private:
  LoopCollapse* collapser_of(LocalState state);
  [[nodiscard]] Move unless_futile(LocalState state, Value value, Move move) const;

  const Knowledge& knowledge_;
  const Layout& layout_;
  Reductions reductions_;
  PathSet sought_paths_;
  LoopCollapse loops_;
  std::optional<LoopCollapse> fenced_loops_;
  absl::flat_hash_map<std::uint64_t, Move> moves_;  // by state and value
};

}  // namespace pinproof::checker
