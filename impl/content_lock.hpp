// Contract: a buffer's content lock. The caller pins the buffer, holds no header lock, and does not
// already hold this lock. Follows LockBuffer and ConditionalLockBuffer.
#pragma once

#include <mutex>

#include "backend.hpp"

namespace pinproof::impl {

template <class Config>
Holding& unlocked_holding(const Backend<Config>& backend, BufferId buffer) {
  Holding& holding = backend.holding(buffer);
  Config::Platform::require(holding.lock == LockMode::none, "lock-is-not-held",
                            "the backend already holds the content lock");
  return holding;
}

template <class Config>
void lock_content(const Backend<Config>& backend, BufferId buffer, LockMode mode) {
  Holding& holding = unlocked_holding(backend, buffer);
  backend.descriptor(buffer).content_lock.lock(mode);
  holding.lock = mode;
}

template <class Config>
[[nodiscard]] bool try_lock_content(const Backend<Config>& backend, BufferId buffer, LockMode mode) {
  Holding& holding = unlocked_holding(backend, buffer);
  if (!backend.descriptor(buffer).content_lock.try_lock(mode)) {
    return false;
  }
  holding.lock = mode;
  return true;
}

template <class Config>
void unlock_content(const Backend<Config>& backend, BufferId buffer) {
  backend.require_lock(buffer);
  Holding& holding = backend.holding(buffer);
  backend.descriptor(buffer).content_lock.unlock(holding.lock);
  holding.lock = LockMode::none;
}

// Holds a content lock for a scope, which must end before that of the pin.
template <class Config>
class ScopedContentLock {
 public:
  ScopedContentLock(const Backend<Config>& backend, BufferId buffer, LockMode mode)
      : backend_(backend), buffer_(buffer) {
    lock_content(backend, buffer, mode);
  }

  // Takes over a lock that the backend holds, such as a cleanup lock.
  ScopedContentLock(const Backend<Config>& backend, BufferId buffer, std::adopt_lock_t /*adopt*/)
      : backend_(backend), buffer_(buffer) {}

  ScopedContentLock(const ScopedContentLock&) = delete;
  ScopedContentLock& operator=(const ScopedContentLock&) = delete;
  ~ScopedContentLock() { unlock_content(backend_, buffer_); }

 private:
  Backend<Config> backend_;
  BufferId buffer_;
};

}  // namespace pinproof::impl
