// Reading and writing a buffer's page. BM_IO_IN_PROGRESS lets one backend at a time do either.
#pragma once

#include "model/pool/pool.hpp"

namespace pinproof::model {

// Makes a pinned buffer valid, unless another backend does so first.
PoolResult read_buffer_page(Pool& pool, NumberedBuffer& buffer, int block);
// FlushBuffer. Needs a pin and a share lock.
PoolResult flush_buffer(Pool& pool, NumberedBuffer& buffer, const EvictionRules& rules = {});

}  // namespace pinproof::model
