// Contract: waiting for a condition that other backends change. It is one futex word, with no queue.
//
// A waiter tests its condition, calls sleep() with a ticket of its own, and repeats. The first sleep() only
// takes the ticket and returns, so the condition is always tested between that and really sleeping. Whoever
// changes the condition calls broadcast() afterwards. A sleep may end for no reason, and a waiter may simply
// walk away. A wake-up is lost only if a multiple of 2^31 broadcasts pass between a ticket and its sleep.
//
// Follows ConditionVariableSleep and ConditionVariableBroadcast in PostgreSQL 18.
#pragma once

#include <atomic>
#include <cstdint>

namespace pinproof::impl {

template <class Platform>
struct ConditionVariable {
  // The word as a waiter last saw it. The bits above has_sleepers count broadcasts.
  using Ticket = std::uint32_t;
  static constexpr Ticket no_ticket = 0;
  static constexpr std::uint32_t has_sleepers = 1;

  // Sleeps until the first broadcast since the ticket was taken, and returns the next ticket.
  [[nodiscard]] Ticket sleep(Ticket ticket) {
    if (ticket != no_ticket) {
      Platform::reached("condition-sleep");
      Platform::wait(word, ticket);
    }
    return Platform::call("take ticket", [&] {
      // Acquire: pairs with the release in broadcast(). A ticket from after one shows the new condition.
      const auto first_guess = [&] { return word.load(std::memory_order_acquire); };
      const auto is_flagged = [&](std::uint32_t& seen) {
        // audit(acquire): A success only confirms an acquired value. One order serves it and the failure.
        return (seen & has_sleepers) != 0 ||
               word.compare_exchange_strong(seen, seen | has_sleepers, std::memory_order_acquire);
      };
      return Platform::retry_from(first_guess, is_flagged) | has_sleepers;
    });
  }

  void broadcast() {
    Platform::call("broadcast", [&] {
      // Relaxed: a guess, which the compare-and-swap confirms.
      const auto first_guess = [&] { return word.load(std::memory_order_relaxed); };
      const std::uint32_t before = Platform::retry_from(first_guess, [&](std::uint32_t& seen) {
        // The carry clears the flag and counts the broadcast. Release: pairs with the acquire in sleep().
        return word.compare_exchange_strong(seen, (seen | has_sleepers) + 1, std::memory_order_release,
                                            std::memory_order_relaxed);
      });
      if ((before & has_sleepers) != 0) {
        Platform::wake_all(word);
      }
    });
  }

  typename Platform::template Atomic<std::uint32_t> word;
};

}  // namespace pinproof::impl
