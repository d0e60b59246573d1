// Contract: the start of a parallel bitmap scan, in shared memory. Each worker calls elect() once a scan. The
// one that is elected builds the bitmap and must then call publish(): the others wait for that, with no
// limit. After either call a worker may read iterator(), and all that the builder wrote before it published.
//
// reset() prepares a rescan. Every worker's use of the old scan must happen before it, and it must happen
// before any use of the next. Joining the old workers and starting new ones does both.
//
// Follows BitmapShouldInitializeSharedState and BitmapDoneInitializingSharedState in PostgreSQL 18, with an
// atomic state in place of their spinlock.
#pragma once

#include <atomic>
#include <cstdint>

#include "condition_variable.hpp"

namespace pinproof::impl {

enum class BuildPhase : std::uint32_t { initial, in_progress, finished };

template <class Platform>
struct ParallelBitmap {
  // Where the engine keeps the shared iterator: an offset or an id, since workers may be processes.
  using Handle = std::uint64_t;
  static constexpr Handle no_handle = 0;

  // True for the builder. False once the bitmap is published.
  [[nodiscard]] bool elect() {
    return elect_with([&] {
      BuildPhase seen = BuildPhase::initial;
      // Acquire, above all on failure: pairs with the release in publish().
      // audit(acquire): The builder has nothing to acquire. One order serves it and the failure.
      phase.compare_exchange_strong(seen, BuildPhase::in_progress, std::memory_order_acquire);
      return seen;
    });
  }

  // The steps of elect(). `claim` turns initial into in_progress, and returns the phase that it found.
  template <class Claim>
  [[nodiscard]] bool elect_with(Claim claim) {
    struct Wait {
      BuildPhase seen = BuildPhase::initial;
      typename ConditionVariable<Platform>::Ticket ticket = ConditionVariable<Platform>::no_ticket;
    };
    const auto is_over = [&](Wait& wait) {
      wait.seen = Platform::call("claim the build", claim);
      if (wait.seen != BuildPhase::in_progress) {
        return true;
      }
      Platform::reached("build-in-progress");
      wait.ticket = published.sleep(wait.ticket);
      return false;
    };
    return Platform::retry(Wait{}, is_over).seen == BuildPhase::initial;
  }

  void publish(Handle built) {
    handle.store(built);
    // Release: pairs with the acquire in elect().
    phase.store(BuildPhase::finished, std::memory_order_release);
    published.broadcast();
  }

  [[nodiscard]] Handle iterator() const { return handle.load(); }

  void reset() {
    // Relaxed: whatever starts the next workers publishes it.
    phase.store(BuildPhase::initial, std::memory_order_relaxed);
    handle.store(no_handle);
  }

  typename Platform::template Atomic<BuildPhase> phase{BuildPhase::initial};
  typename Platform::template Plain<Handle> handle{no_handle};
  ConditionVariable<Platform> published;
};

}  // namespace pinproof::impl
