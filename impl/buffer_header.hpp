// Contract: a buffer's state word, and the spinlock that is one of its bits.
//
// The holder unlocks by storing its own copy of the whole word. So nobody else may change the word while
// it is locked: everyone else goes through update(), which waits the lock out. Hold the lock for a few
// instructions only, and take no other lock under it. It is not fair.
//
// Follows LockBufHdr, UnlockBufHdr and WaitBufHdrUnlocked in PostgreSQL 18.
#pragma once

#include <atomic>
#include <cstdint>

#include "buffer_state.hpp"

namespace pinproof::impl {

template <class Platform>
struct BufferHeader {
  // Returns the state, with the lock bit set.
  BufferState lock() {
    return Platform::call("lock header", [&] {
      typename Platform::Backoff backoff;
      return Platform::retry(BufferState{}, [&](BufferState& held) {
        // Acquire: pairs with the release in unlock(), and with that of an unpin.
        const BufferState before{word.fetch_or(BufferState::locked, std::memory_order_acquire)};
        if (before.has(BufferState::locked)) {
          Platform::reached("header-backoff");
          backoff.pause();
          return false;
        }
        held = before.with(BufferState::locked);
        return true;
      });
    });
  }

  void unlock(BufferState state) {
    Platform::call("unlock header", [&] {
      // Release: pairs with the acquire in lock(), and with that of a pin.
      word.store(state.without(BufferState::locked).bits, std::memory_order_release);
    });
  }

  // Acquires nothing: the state may be locked again at once.
  [[nodiscard, gnu::cold, gnu::noinline]] BufferState wait_until_unlocked() const {
    Platform::reached("lock-bit-wait");
    typename Platform::Backoff backoff;
    return Platform::retry(BufferState{}, [&](BufferState& unlocked) {
      const BufferState seen = peek();
      if (seen.has(BufferState::locked)) {
        backoff.pause();
        return false;
      }
      unlocked = seen;
      return true;
    });
  }

  // Replaces an unlocked state by change(state), and returns the state that it replaced.
  template <class Change>
  BufferState update(std::memory_order order, const char* retry_path, Change change) {
    const auto first_guess = [&] { return peek(); };
    return Platform::retry_from(first_guess, [&](BufferState& seen) {
      if (seen.has(BufferState::locked)) [[unlikely]] {
        seen = wait_until_unlocked();
        return false;
      }
      // A copy, since g++ keeps a compare-and-swap's expected value in memory if it is part of a struct.
      std::uint32_t found = seen.bits;
      // Relaxed on failure: the value is only the next guess.
      if (word.compare_exchange_strong(found, change(seen).bits, order, std::memory_order_relaxed))
          [[likely]] {
        return true;
      }
      seen.bits = found;
      Platform::reached(retry_path);
      return false;
    });
  }

  // Relaxed: a guess, which a compare-and-swap or the lock must confirm.
  [[nodiscard]] BufferState peek() const { return {word.load(std::memory_order_relaxed)}; }

  typename Platform::template Atomic<std::uint32_t> word;
};

// Holds a header lock for a scope. Changes to `state` take effect when it ends.
template <class Platform>
class HeaderLock {
 public:
  explicit HeaderLock(BufferHeader<Platform>& header) : state(header.lock()), header_(header) {}
  HeaderLock(const HeaderLock&) = delete;
  HeaderLock& operator=(const HeaderLock&) = delete;
  ~HeaderLock() { header_.unlock(state); }

  BufferState state;

 private:
  BufferHeader<Platform>& header_;
};

}  // namespace pinproof::impl
