// ReadRecentBuffer, which pins a block in the buffer where it was last seen, without the mapping table.
#pragma once

#include "model/pool/pool.hpp"

namespace pinproof::model {

// Each variant of `recent-buffer` turns some of these off.
struct RecentBufferRules {
  bool checks_tag_first = true;
  bool skips_invalid_buffer = true;
  bool retests_after_wait = true;
  bool makes_entry_last = true;
  bool checks_tag_again = true;
  bool avoids_header_lock = true;
};

// Returns whether the block is now pinned.
bool read_recent_buffer(Pool& pool, int block, int number, const RecentBufferRules& rules = {});

void define_recent_buffer_operations(World& world);

}  // namespace pinproof::model
