// Pinning and unpinning one hot buffer: impl/, the same loops written by hand, and a mutex.
#include <chrono>
#include <mutex>
#include <string_view>
#include <vector>

#include "bench/fixture.hpp"
#include "impl/pin.hpp"

namespace pinproof::bench {
namespace {

using impl::BufferState;

struct RetryCountingPlatform : impl::NativePlatform {
  static void reached(std::string_view path) {
    retries += path == "pin-retry" || path == "unpin-retry" ? 1 : 0;
  }

  static inline thread_local std::int64_t retries = 0;
};

// In each form the buffer's number is opaque and each operation is a call, as in an engine.
template <class Platform>
class ImplPins {
 public:
  explicit ImplPins(const benchmark::State& run) : state_(state_of_thread<Config>(run)) {}

  [[gnu::noipa]] void pin(impl::BufferId buffer) {
    impl::pin(impl::Backend<Config>{pool, log_, state_}, buffer);
  }
  [[gnu::noipa]] void unpin(impl::BufferId buffer) {
    impl::unpin(impl::Backend<Config>{pool, log_, state_}, buffer);
  }

 private:
  using Config = ResidentConfig<int, impl::AtomicLsn, Platform>;

  static inline impl::BufferPool<Config> pool;
  FreeLog log_;
  typename impl::Backend<Config>::State state_;
};

// What hand-written pins keep in private. pin() and unpin() say whether the shared count must follow.
struct NoPrivatePins {
  static bool pin(impl::BufferId /*buffer*/) { return true; }
  static bool unpin(impl::BufferId /*buffer*/) { return true; }
};

// The fastest, but each backend needs a counter for every buffer of the pool.
struct CounterPerBuffer {
  bool pin(impl::BufferId buffer) { return counts[buffer]++ == 0; }
  bool unpin(impl::BufferId buffer) { return --counts[buffer] == 0; }

  std::array<std::uint32_t, 1> counts{};
};

// A short list of the pinned buffers, as in impl/ and PostgreSQL.
struct ListOfPins {
  struct Entry {
    impl::BufferId buffer;
    std::uint32_t count;
  };

  bool pin(impl::BufferId buffer) {
    for (std::uint32_t index = used; index-- > 0;) {
      if (entries[index].buffer == buffer) {
        ++entries[index].count;
        return false;
      }
    }
    entries[used++] = {buffer, 1};
    return true;
  }

  bool unpin(impl::BufferId buffer) {
    std::uint32_t index = used - 1;
    while (entries[index].buffer != buffer) {
      --index;
    }
    if (entries[index].count > 1) {
      --entries[index].count;
      return false;
    }
    if (index != --used) {
      entries[index] = entries[used];
    }
    return true;
  }

  std::uint32_t used = 0;
  std::array<Entry, 8> entries{};
};

// The two compare-and-swap loops, with no checks and nobody to wake.
template <class PrivatePins>
class HandWrittenPins {
 public:
  explicit HandWrittenPins(const benchmark::State& /*run*/) {}

  [[gnu::noipa]] void pin(impl::BufferId buffer) {
    if (!private_pins_.pin(buffer)) {
      return;
    }
    change(buffer, std::memory_order_acquire, [](std::uint32_t old) {
      const bool is_saturated =
          (old & BufferState::usage_mask) >= BufferState::max_usage * BufferState::one_use;
      return old + 1 + (is_saturated ? 0 : BufferState::one_use);
    });
  }

  [[gnu::noipa]] void unpin(impl::BufferId buffer) {
    if (!private_pins_.unpin(buffer)) {
      return;
    }
    change(buffer, std::memory_order_release, [](std::uint32_t old) { return old - 1; });
  }

 private:
  template <class Change>
  static void change(impl::BufferId buffer, std::memory_order order, Change changed) {
    std::atomic<std::uint32_t>& word = words[buffer];
    std::uint32_t old = word.load(std::memory_order_relaxed);
    do {
      while ((old & BufferState::locked) != 0) {
        old = word.load(std::memory_order_relaxed);
      }
    } while (!word.compare_exchange_strong(old, changed(old), order, std::memory_order_relaxed));
  }

  alignas(64) static inline std::array<std::atomic<std::uint32_t>, 1> words;
  PrivatePins private_pins_;
};

struct alignas(64) MutexBuffer {
  std::mutex mutex;
  std::uint32_t refcount = 0;
  std::uint32_t usage = 0;
};

class MutexPins {
 public:
  // glibc's mutex uses no atomic instruction in a process that has never had a second thread.
  explicit MutexPins(const benchmark::State& /*run*/) {
    std::thread([] {}).join();
  }

  [[gnu::noipa]] static void pin(impl::BufferId buffer) {
    const std::scoped_lock lock(buffers[buffer].mutex);
    ++buffers[buffer].refcount;
    buffers[buffer].usage = std::min(buffers[buffer].usage + 1, BufferState::max_usage);
  }

  [[gnu::noipa]] static void unpin(impl::BufferId buffer) {
    const std::scoped_lock lock(buffers[buffer].mutex);
    --buffers[buffer].refcount;
  }

 private:
  static inline std::array<MutexBuffer, 1> buffers;
};

template <class Pins>
void pin_and_unpin(benchmark::State& run) {
  Pins pins(run);
  for ([[maybe_unused]] auto iteration : run) {
    pins.pin(0);
    pins.unpin(0);
  }
  run.SetItemsProcessed(run.iterations());
}

void count_retries(benchmark::State& run) {
  RetryCountingPlatform::retries = 0;
  pin_and_unpin<ImplPins<RetryCountingPlatform>>(run);
  run.counters["retries_per_call"] = {static_cast<double>(RetryCountingPlatform::retries) / 2,
                                      benchmark::Counter::kAvgIterations};
}

template <class Pins>
double seconds_for_batch(Pins& pins) {
  constexpr int batch = 2000;
  const auto start = std::chrono::steady_clock::now();
  for (int round = 0; round < batch; ++round) {
    pins.pin(0);
    pins.unpin(0);
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Short batches take turns, so that both forms meet the same clock speed and the same neighbours.
template <class Baseline>
void uncontended_ratio(benchmark::State& run) {
  ImplPins<impl::NativePlatform> ours(run);
  Baseline theirs(run);
  std::vector<double> ratios;
  for ([[maybe_unused]] auto iteration : run) {
    const double our_seconds = seconds_for_batch(ours);
    ratios.push_back(our_seconds / seconds_for_batch(theirs));
  }
  std::ranges::sort(ratios);
  run.counters["median_ratio"] = ratios[ratios.size() / 2];
}

BENCHMARK(pin_and_unpin<ImplPins<impl::NativePlatform>>)->Name("pin/impl")->Apply(by_thread_count);
BENCHMARK(pin_and_unpin<HandWrittenPins<ListOfPins>>)->Name("pin/hand-written")->Apply(by_thread_count);
BENCHMARK(pin_and_unpin<HandWrittenPins<NoPrivatePins>>)->Name("pin/bare-loops")->Apply(by_thread_count);
BENCHMARK(pin_and_unpin<MutexPins>)->Name("pin/mutex")->Apply(by_thread_count);
BENCHMARK(count_retries)->Name("pin/impl-counting-retries")->Apply(by_thread_count);
BENCHMARK(uncontended_ratio<HandWrittenPins<ListOfPins>>)->Name("pin/impl-over-hand-written");
BENCHMARK(uncontended_ratio<HandWrittenPins<CounterPerBuffer>>)->Name("pin/impl-over-counter-per-buffer");
BENCHMARK(uncontended_ratio<HandWrittenPins<NoPrivatePins>>)->Name("pin/impl-over-bare-loops");

}  // namespace
}  // namespace pinproof::bench
