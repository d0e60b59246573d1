// Contract: delays one waiter between attempts on a spinlock. Make one for each wait.
// It spins first, then sleeps for longer each time, so that a holder who was descheduled can run.
// Follows perform_spin_delay, but never gives up, and does not adapt its spin count.
#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace pinproof::impl {

class SpinBackoff {
 public:
  void pause() {
    if (++spins_ < spins_per_sleep) {
      relax_processor();
      return;
    }
    spins_ = 0;
    std::this_thread::sleep_for(sleep_);
    sleep_ = std::min(2 * sleep_, longest_sleep);
  }

 private:
  static constexpr int spins_per_sleep = 100;
  static constexpr std::chrono::microseconds longest_sleep{10'000};

  static void relax_processor() {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
  }

  int spins_ = 0;
  std::chrono::microseconds sleep_{10};
};

}  // namespace pinproof::impl
