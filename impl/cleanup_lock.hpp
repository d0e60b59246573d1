// Contract: a cleanup lock is the exclusive content lock, plus one moment at which the holder's pin was the
// only one. So nobody is still using what it found on the page under an earlier lock.
//
// The caller pins the buffer and holds no lock on it. It releases the lock with unlock_content().
// Overlapping pins can starve a waiter.
//
// Follows LockBufferForCleanup and ConditionalLockBufferForCleanup in PostgreSQL 18.
#pragma once

#include "content_lock.hpp"

namespace pinproof::impl {

enum class CleanupAttempt : std::uint32_t { granted, must_wait, has_other_waiter, cancelled };

struct NeverCancelled {
  constexpr bool operator()() const { return false; }
};

// Under the exclusive lock. One hold of the header lock both counts the pins and raises the flag, so an
// unpin either is counted or sees the flag.
template <class Config>
CleanupAttempt count_pins_or_register(const Backend<Config>& backend, BufferId buffer) {
  return Config::Platform::call("count pins", [&] {
    BufferDescriptor<Config>& descriptor = backend.descriptor(buffer);
    HeaderLock lock(descriptor.header);
    if (lock.state.refcount() == 1) {
      return CleanupAttempt::granted;
    }
    if (lock.state.has(BufferState::pin_count_waiter)) {
      return CleanupAttempt::has_other_waiter;
    }
    descriptor.cleanup_waiter.store(backend.state.id);
    lock.state = lock.state.with(BufferState::pin_count_waiter);
    return CleanupAttempt::must_wait;
  });
}

// An unrelated signal can end a wait, and then the flag is still this backend's to clear.
template <class Config>
void stop_waiting_for_pins(const Backend<Config>& backend, BufferId buffer) {
  Config::Platform::call("stop waiting", [&] {
    BufferDescriptor<Config>& descriptor = backend.descriptor(buffer);
    HeaderLock lock(descriptor.header);
    if (lock.state.has(BufferState::pin_count_waiter) &&
        descriptor.cleanup_waiter.load() == backend.state.id) {
      lock.state = lock.state.without(BufferState::pin_count_waiter);
    }
  });
}

// Needs exactly one private pin. Unless the lock is granted, the backend is left with no lock and no waiter
// flag. It does not wait beside another waiter, since each would wait for the other's pin.
//
// To cancel a wait, make is_cancelled() true and then set the backend's latch in this pool. The latch orders
// the two, so a relaxed flag will do.
template <class Config, class Cancelled>
[[nodiscard]] CleanupAttempt wait_for_cleanup_lock(const Backend<Config>& backend, BufferId buffer,
                                                   Cancelled is_cancelled) {
  using Platform = typename Config::Platform;
  Platform::require(backend.holding(buffer).pins == 1, "pin-count-fits",
                    "a backend waits for a cleanup lock while it pins the buffer twice");
  return Platform::retry(CleanupAttempt::must_wait, [&](CleanupAttempt& attempt) {
    if (is_cancelled()) {
      Platform::reached("cleanup-cancelled");
      attempt = CleanupAttempt::cancelled;
      return true;
    }
    lock_content(backend, buffer, LockMode::exclusive);
    attempt = count_pins_or_register(backend, buffer);
    if (attempt == CleanupAttempt::granted) {
      return true;
    }
    unlock_content(backend, buffer);
    if (attempt == CleanupAttempt::has_other_waiter) {
      Platform::reached("second-waiter");
      return true;
    }
    Platform::reached("cleanup-wait");
    backend.pool.latches[backend.state.id].wait_and_reset();
    stop_waiting_for_pins(backend, buffer);
    return false;
  });
}

// The same, with no way to cancel. False if another backend is already waiting.
template <class Config>
[[nodiscard]] bool lock_for_cleanup(const Backend<Config>& backend, BufferId buffer) {
  return wait_for_cleanup_lock(backend, buffer, NeverCancelled{}) == CleanupAttempt::granted;
}

// Never waits, except briefly for the header lock.
template <class Config>
[[nodiscard]] bool try_lock_for_cleanup(const Backend<Config>& backend, BufferId buffer) {
  using Platform = typename Config::Platform;
  if (backend.holding(buffer).pins == 1 && try_lock_content(backend, buffer, LockMode::exclusive)) {
    if (Platform::call("count pins",
                       [&] { return HeaderLock(backend.descriptor(buffer).header).state.refcount() == 1; })) {
      return true;
    }
    unlock_content(backend, buffer);
  }
  Platform::reached("cleanup-refused");
  return false;
}

}  // namespace pinproof::impl
