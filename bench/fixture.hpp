// What the benchmarks of impl/ share: a log that costs nothing, pool configurations, and the thread counts.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <thread>

#include "impl/backend.hpp"
#include "impl/native_platform.hpp"

namespace pinproof::bench {

inline constexpr int most_threads = 256;

struct FreeLog {
  static bool is_enabled() { return true; }
  [[nodiscard]] bool logs_hints() const { return has_checksums; }
  static impl::Lsn redo_pointer() { return 0; }
  static impl::Lsn log_change(impl::BufferId /*buffer*/) { return 1; }
  static impl::Lsn log_image(impl::BufferId /*buffer*/) { return 1; }
  static int flush(impl::Lsn /*lsn*/) { return 0; }

  bool has_checksums = true;
};

template <class PageType, template <class> class Form = impl::AtomicLsn,
          class PlatformType = impl::NativePlatform>
struct ResidentConfig {
  using Platform = PlatformType;
  using Page = PageType;
  using LsnForm = Form<Platform>;
  using Log = FreeLog;
  static constexpr std::size_t buffers = 1;
  static constexpr std::size_t backends = most_threads;
  static constexpr std::size_t pins_per_backend = 8;
};

template <class Config>
typename impl::Backend<Config>::State state_of_thread(const benchmark::State& run) {
  return {static_cast<impl::BackendId>(run.thread_index())};
}

// From one thread up to twice the cores, so a large machine shows what a small one cannot.
inline void by_thread_count(benchmark::internal::Benchmark* benchmark) {
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  benchmark->ThreadRange(1, std::clamp(2 * cores, 2, most_threads))->UseRealTime();
}

// A benchmark that gets a wrong result has measured nothing.
inline void expect(bool holds, const char* breach) {
  impl::NativePlatform::require(holds, "benchmark-result", breach);
}

}  // namespace pinproof::bench
