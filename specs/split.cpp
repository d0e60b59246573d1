// Page splits: the tree behaves as a set of keys, whatever its pages do. VACUUM removes every dead key, and
// does not end while a cursor that found one is open.
#include "specs/tree_world.hpp"

namespace pinproof::specs {
namespace {

Progress tree_insert(Turn& turn) {
  turn.part<KeySet>().keys |= 1 << turn.argument(0);
  return returns();
}

Progress tree_scan(Turn& turn) {
  const unsigned up_to_high = (2U << turn.argument(1)) - 1;
  return scan_for(turn, up_to_high >> turn.argument(0) << turn.argument(0));
}

// It goes in block order, so it may remove the keys in any order.
Progress tree_vacuum(Turn& turn) {
  KeySet& set = turn.part<KeySet>();
  const int dead = turn.argument(0);
  for (int key = 1; key <= scenario::TreeSettings::max_key; ++key) {
    if ((set.keys & dead & 1 << key) != 0 && turn.may()) {
      set.keys &= ~(1 << key);
      return continues;
    }
  }
  const bool is_held_up =
      std::ranges::any_of(set.cursor_keys, [&](int key) { return key != 0 && (dead >> key & 1); });
  return (set.keys & dead) != 0 || is_held_up ? blocks : returns(turn.me.phase);
}

Progress open_cursor(Turn& turn) {
  KeySet& set = turn.part<KeySet>();
  const int is_found = set.keys >> turn.argument(0) & 1;
  set.cursor_keys.at(turn.id) = static_cast<std::uint8_t>(is_found * turn.argument(0));
  return returns(is_found);
}

Progress close_cursor(Turn& turn) {
  turn.part<KeySet>().cursor_keys.at(turn.id) = 0;
  return returns();
}

}  // namespace

Protocol split_protocol() {
  using enum litmus::ResultType;
  const litmus::Parameter key{"key", 1, scenario::TreeSettings::max_key};
  return {
      .name = "split",
      .operations =
          {
              {"tree_insert", {key}, none, tree_insert},
              {"tree_scan", {key, key}, int32, tree_scan},
              {"tree_vacuum", {key_mask}, int32, tree_vacuum},
              {"open_cursor", {key}, int32, open_cursor},
              {"close_cursor", {}, none, close_cursor},
          },
      .invariants = {"tree-is-sound", "keys-come-once-in-order", "reaped-tid-has-no-entry",
                     "pinned-tid-is-not-reaped"},
      .paths = {"leaf-split", "parent-split", "level-added", "level-already-added", "insert-moves-right",
                "descent-moves-right", "spare-block-used", "vacuum-backtracks"},
      .variants = {{"insert-without-move-right"}, {"no-backtracking"}, {"cleanup-only-with-deletions"}},
  };
}

}  // namespace pinproof::specs
