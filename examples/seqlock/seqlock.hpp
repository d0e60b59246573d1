// A seqlock around a pair of numbers, for one writer and any number of readers.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

// Without its fences it is wrong, but only under weak memory.
template <class Platform, bool HasFences = true>
class Seqlock {
 public:
  void write(int first, int second) {
    const std::uint32_t before = sequence_.load(std::memory_order_relaxed);
    sequence_.store(before + 1, std::memory_order_relaxed);
    if (HasFences) {
      Platform::fence(std::memory_order_release);  // whoever sees the new data sees the odd sequence
    }
    first_.store(first, std::memory_order_relaxed);
    second_.store(second, std::memory_order_relaxed);
    sequence_.store(before + 2, std::memory_order_release);
  }

  [[nodiscard]] std::pair<int, int> read() const {
    std::pair<int, int> pair;
    Platform::retry([&] {
      const std::uint32_t before = sequence_.load(std::memory_order_acquire);
      pair.first = first_.load(std::memory_order_relaxed);
      pair.second = second_.load(std::memory_order_relaxed);
      if (HasFences) {
        Platform::fence(std::memory_order_acquire);  // pairs with the writer's fence
      }
      return before % 2 == 0 && sequence_.load(std::memory_order_relaxed) == before;
    });
    return pair;
  }

 private:
  typename Platform::template Atomic<std::uint32_t> sequence_{0};
  typename Platform::template Atomic<int> first_{0};
  typename Platform::template Atomic<int> second_{0};
};
