// Contract: what the clock hand does at one buffer. The caller holds no header lock.
// Follows the loop body of StrategyGetBuffer in PostgreSQL 18.
#pragma once

#include "pin.hpp"

namespace pinproof::impl {

// Pins the buffer and returns true if nobody pins it and its usage count has run out. Otherwise lowers
// the count of an unpinned buffer.
template <class Config>
[[nodiscard]] bool sweep(const Backend<Config>& backend, BufferId buffer) {
  HeaderLock lock(backend.descriptor(buffer).header);
  if (lock.state.refcount() > 0) {
    return false;
  }
  if (lock.state.usage() > 0) {
    lock.state = lock.state.aged();
    return false;
  }
  lock.state = pin_locked(backend, buffer, lock.state);
  return true;
}

}  // namespace pinproof::impl
