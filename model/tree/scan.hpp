// Forward scans of the tree, which copy a leaf's matches and its right link under one share lock.
#pragma once

#include "model/tree/tree.hpp"

namespace pinproof::model {

// How a scan leaves a leaf. `guess` is a step that may fall short of the next key.
enum class Move : int { stop, step, guess, descend };

// Chooses the move from a leaf that is not the rightmost, to which the scan came by `arrival`. It may
// take keys that are done out of `wanted`, and must stop if it leaves none.
using Planner = Move (*)(const TreePage& leaf, Move arrival, KeySet& wanted);

// _bt_first and _bt_next. Returns the wanted keys that it found.
KeySet scan_tree(Tree& tree, KeySet wanted, Planner plan);
// The planner for keys that have no gaps between them.
Move plan_range(const TreePage& leaf, Move arrival, KeySet& wanted);

constexpr KeySet keys_below(int key) {
  return (1U << key) - 1;
}

void define_tree_scan_operations(World& world);

}  // namespace pinproof::model
