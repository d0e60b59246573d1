// Descending the tree. A backend holds one page at a time, and moves right if that has split meanwhile.
#pragma once

#include <array>

#include "model/tree/tree.hpp"

namespace pinproof::model {

// Each level has more pages than the one above it, so the pool has no room for this many.
inline constexpr int too_many_levels = 6;
static_assert(too_many_levels * (too_many_levels + 1) / 2 > scenario::TreeSettings::max_pages);

// BTStack: by level, the block through which a descent came.
using ParentStack = std::array<int, too_many_levels + 1>;

struct Descent {
  int block;
  ParentStack parents;
};

// _bt_search. The leaf is pinned, and locked in mode `access`.
Descent bt_search(Tree& tree, int key, LockMode access, bool moves_right_on_leaves = true);
// _bt_get_endpoint, for the leftmost page of a level that exists. The page is released.
int bt_get_endpoint(Tree& tree, int level);
// _bt_relandgetbuf. Returns `next`.
int bt_relandgetbuf(Tree& tree, int block, int next, LockMode mode);

}  // namespace pinproof::model
