// Contract: what the clock hand does at one buffer. The caller holds no header lock.
// Follows the loop body of StrategyGetBuffer in PostgreSQL 18.
#pragma once

#include "pin.hpp"

namespace pinproof::impl {

enum class Visit : std::uint32_t { pinned, aged, claimed };

// Pins the buffer if nobody pins it and its usage count has run out. Otherwise lowers the count of an
// unpinned buffer.
template <class Config>
[[nodiscard]] Visit visit_buffer(const Backend<Config>& backend, BufferId buffer) {
  HeaderLock lock(backend.descriptor(buffer).header);
  if (lock.state.refcount() > 0) {
    return Visit::pinned;
  }
  if (lock.state.usage() > 0) {
    lock.state = lock.state.aged();
    return Visit::aged;
  }
  lock.state = pin_locked(backend, buffer, lock.state);
  return Visit::claimed;
}

// True if the visit pinned the buffer.
template <class Config>
[[nodiscard]] bool sweep(const Backend<Config>& backend, BufferId buffer) {
  return visit_buffer(backend, buffer) == Visit::claimed;
}

}  // namespace pinproof::impl
