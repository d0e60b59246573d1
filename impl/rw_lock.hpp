// Contract: a reader-writer lock in one futex word, for a page's contents, its I/O or a mapping partition.
//
// It is not recursive. As with PostgreSQL's LWLock, sharers may overtake a waiting exclusive locker.
#pragma once

#include <atomic>
#include <cstdint>

namespace pinproof::impl {

enum class LockMode : std::uint32_t { none, shared, exclusive };

// What a trace calls a lock's steps, and the path of a wait for it.
struct LockNames {
  const char* share;
  const char* exclude;
  const char* unlock;
  const char* wait;
};

inline constexpr LockNames content_lock_names{"share-lock page", "exclusive-lock page", "unlock page",
                                              "content-lock-wait"};

template <class Platform>
struct RwLock {
  static constexpr std::uint32_t one_sharer = 1U;
  static constexpr std::uint32_t exclusive = 1U << 30U;
  static constexpr std::uint32_t has_sleepers = 1U << 31U;

  void lock(LockMode mode, const LockNames& names = content_lock_names) {
    Platform::call(mode == LockMode::shared ? names.share : names.exclude, [&] {
      const auto first_guess = [&] { return peek(); };
      Platform::retry_from(first_guess, [&](std::uint32_t& seen) {
        if (is_free_for(mode, seen)) {
          return take(mode, seen);
        }
        if ((seen & has_sleepers) == 0) {
          // Relaxed: the flag is in the word that the releaser updates, so one of them sees the other.
          if (word.compare_exchange_strong(seen, seen | has_sleepers, std::memory_order_relaxed)) {
            seen |= has_sleepers;
          }
          return false;
        }
        Platform::reached(names.wait);
        Platform::wait(word, seen);
        seen = peek();
        return false;
      });
    });
  }

  // May fail on a holder that has only just left.
  [[nodiscard]] bool try_lock(LockMode mode) {
    return Platform::call("try to lock page", [&] {
      const auto is_settled = [&](std::uint32_t& seen) {
        return !is_free_for(mode, seen) || take(mode, seen);
      };
      return is_free_for(mode, Platform::retry_from([&] { return peek(); }, is_settled));
    });
  }

  void unlock(LockMode mode, const LockNames& names = content_lock_names) {
    Platform::call(names.unlock, [&] {
      // Release: pairs with the acquire in take().
      if (word.fetch_sub(weight(mode), std::memory_order_release) - weight(mode) == has_sleepers) {
        // Relaxed: whoever sleeps on the old value is woken next, and sets the flag again if it must.
        word.fetch_and(~has_sleepers, std::memory_order_relaxed);
        Platform::wake_all(word);
      }
    });
  }

  typename Platform::template Atomic<std::uint32_t> word;

 private:
  static constexpr std::uint32_t weight(LockMode mode) {
    return mode == LockMode::shared ? one_sharer : exclusive;
  }

  static constexpr bool is_free_for(LockMode mode, std::uint32_t seen) {
    return (seen & (mode == LockMode::shared ? exclusive : ~has_sleepers)) == 0;
  }

  // Relaxed: a guess, which a compare-and-swap or the kernel must confirm.
  [[nodiscard]] std::uint32_t peek() const { return word.load(std::memory_order_relaxed); }

  bool take(LockMode mode, std::uint32_t& seen) {
    // Acquire: pairs with the release in unlock(). Relaxed on failure: the value is only the next guess.
    return word.compare_exchange_strong(seen, seen + weight(mode), std::memory_order_acquire,
                                        std::memory_order_relaxed);
  }
};

// Holds an RwLock for a scope.
template <class Platform>
class ScopedLock {
 public:
  ScopedLock(RwLock<Platform>& lock, LockMode mode, const LockNames& names)
      : lock_(lock), mode_(mode), names_(names) {
    lock.lock(mode, names);
  }

  ScopedLock(const ScopedLock&) = delete;
  ScopedLock& operator=(const ScopedLock&) = delete;
  ~ScopedLock() { lock_.unlock(mode_, names_); }

 private:
  RwLock<Platform>& lock_;
  LockMode mode_;
  const LockNames& names_;
};

}  // namespace pinproof::impl
