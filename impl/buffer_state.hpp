// Contract: a buffer's state word as a value, laid out as in PostgreSQL 18. It touches no shared memory.
#pragma once

#include <cstdint>

namespace pinproof::impl {

struct BufferState {
  static constexpr std::uint32_t one_reference = 1U;
  static constexpr std::uint32_t refcount_mask = (1U << 18U) - 1;
  static constexpr std::uint32_t one_use = 1U << 18U;
  static constexpr std::uint32_t usage_mask = 15U << 18U;

  static constexpr std::uint32_t locked = 1U << 22U;
  static constexpr std::uint32_t dirty = 1U << 23U;
  static constexpr std::uint32_t valid = 1U << 24U;
  static constexpr std::uint32_t tag_valid = 1U << 25U;
  static constexpr std::uint32_t just_dirtied = 1U << 28U;
  static constexpr std::uint32_t pin_count_waiter = 1U << 29U;

  static constexpr std::uint32_t max_usage = 5;
  // A ring strategy's pins must not make a buffer look popular.
  static constexpr std::uint32_t max_ring_usage = 1;

  [[nodiscard]] constexpr std::uint32_t refcount() const { return bits & refcount_mask; }
  [[nodiscard]] constexpr std::uint32_t usage() const { return (bits & usage_mask) / one_use; }
  [[nodiscard]] constexpr bool has(std::uint32_t flags) const { return (bits & flags) == flags; }

  [[nodiscard]] constexpr BufferState with(std::uint32_t flags) const { return {bits | flags}; }
  [[nodiscard]] constexpr BufferState without(std::uint32_t flags) const { return {bits & ~flags}; }
  [[nodiscard]] constexpr BufferState pinned() const { return {bits + one_reference}; }
  [[nodiscard]] constexpr BufferState unpinned() const { return {bits - one_reference}; }
  [[nodiscard]] constexpr BufferState used(std::uint32_t limit) const {
    // A branch, not a select: a hot buffer's count is at its limit, and its pin need not wait for this test.
    if ((bits & usage_mask) >= limit * one_use) [[likely]] {
      return *this;
    }
    return {bits + one_use};
  }
  [[nodiscard]] constexpr BufferState aged() const { return {bits - one_use}; }
  // With no tag, page or usage, but the same pins and lock.
  [[nodiscard]] constexpr BufferState emptied() const { return {bits & (refcount_mask | locked)}; }

  std::uint32_t bits = 0;
};

}  // namespace pinproof::impl
