// Taking a buffer away from its block: for another block, or because the block is dropped.
#pragma once

#include "model/pool/pool.hpp"

namespace pinproof::model {

// GetVictimBuffer. The buffer is pinned by this backend alone, and has no tag.
Pinned get_victim_buffer(Pool& pool, Strategy strategy);
// The assertion on a victim, given its state word.
void require_sole_pinner(Buffer& victim, Word state);

// FindAndDropRelationBuffers, for one block.
void discard_block(Pool& pool, int block);

}  // namespace pinproof::model
