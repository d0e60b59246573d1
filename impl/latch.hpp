// Contract: a wake-up flag that anyone may set and only its owner waits on.
//
// A set that comes early is kept, and several may count as one. Any set ends a wait, so the owner must
// check its condition again. Follows ProcSendSignal and ProcWaitForSignal.
#pragma once

#include <atomic>
#include <cstdint>

namespace pinproof::impl {

template <class Platform>
struct Latch {
  static constexpr std::uint32_t is_clear = 0;
  static constexpr std::uint32_t is_set = 1;
  static constexpr std::uint32_t is_awaited = 2;

  void set() {
    Platform::call("set latch", [&] {
      // Release: pairs with the acquire in wait_and_reset().
      if (word.exchange(is_set, std::memory_order_release) == is_awaited) {
        Platform::wake_all(word);
      }
    });
  }

  void wait_and_reset() {
    Platform::call("wait on latch", [&] {
      // The relaxed accesses are guesses, which a compare-and-swap or the kernel must confirm.
      const auto guess = [&] { return word.load(std::memory_order_relaxed); };
      Platform::retry_from(guess, [&](std::uint32_t& seen) {
        if (seen == is_set) {
          // Acquire: pairs with the release in set().
          return word.compare_exchange_strong(seen, is_clear, std::memory_order_acquire,
                                              std::memory_order_relaxed);
        }
        if (seen == is_awaited) {
          Platform::wait(word, is_awaited);
          seen = guess();
        } else if (word.compare_exchange_strong(seen, is_awaited, std::memory_order_relaxed)) {
          seen = is_awaited;
        }
        return false;
      });
    });
  }

  typename Platform::template Atomic<std::uint32_t> word;
};

}  // namespace pinproof::impl
