#include "tsan/runner/platform.hpp"

#include <sys/prctl.h>

#include <string_view>
#include <thread>

#include "tsan/runner/random.hpp"

namespace pinproof::stress {
namespace {

struct ThisBackend {
  Status* status = nullptr;
  Random random;
  std::uint32_t gap = 0;
  std::uint32_t accesses_to_delay = 0;
};

constinit thread_local ThisBackend this_backend;

}  // namespace

void become_backend(std::uint32_t backend, std::uint64_t seed) {
  this_backend = {&status_of(backend), Random(seed)};
  // By default every sleep lasts 50 microseconds longer than asked.
  prctl(PR_SET_TIMERSLACK, 1000UL);
}

void delay_one_access_in(std::uint32_t gap) {
  this_backend.gap = gap;
  this_backend.accesses_to_delay = gap == 0 ? 0 : 1 + this_backend.random.below(2 * gap - 1);
}

// It never yields: on a busy machine that gives a whole time slice to some other program.
void delay() {
  Random& random = this_backend.random;
  if (random.one_in(2)) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::nanoseconds(random.below(4000));
    while (std::chrono::steady_clock::now() < end) {
    }
  } else {
    nap(std::chrono::microseconds(1 + random.below(random.one_in(8) ? 300 : 30)));
  }
}

void nap(std::chrono::microseconds duration) {
  std::this_thread::sleep_for(duration);
}

void note_progress() {
  this_backend.status->progress.fetch_add(1);
}

std::memory_order before_access(std::memory_order order) {
  ThisBackend& me = this_backend;
  if (me.accesses_to_delay > 1) {
    --me.accesses_to_delay;
  } else if (me.accesses_to_delay == 1) {
    delay();
    delay_one_access_in(me.gap);
  }
  const bool is_weakened = order == std::memory_order_release && is_planted(Plant::relaxed_unlock) &&
                           me.status != nullptr &&
                           me.status->innermost_call() == std::string_view("unlock page");
  return is_weakened ? std::memory_order_relaxed : order;
}

Doing::Doing(const char* name) {
  if (Status* status = this_backend.status) {
    status->enter(name);
  }
}

Doing::~Doing() {
  if (Status* status = this_backend.status) {
    status->leave();
  }
}

bool plant_skips(const char* call) {
  switch (job().plant) {
    case Plant::lost_wakeup:
      return call == std::string_view("set latch");
    case Plant::forgotten_waiter:
      return call == std::string_view("stop waiting");
    case Plant::no_dirty_mark:
      return call == std::string_view("mark dirty");
    default:
      return false;
  }
}

void StressPlatform::wait(const Atomic<std::uint32_t>& word, std::uint32_t expected) {
  before_access(std::memory_order_relaxed);
  this_backend.status->futex.store(&word);
  NativePlatform::wait(word.native, expected);
  this_backend.status->futex.store(nullptr);
}

void StressPlatform::wake_all(const Atomic<std::uint32_t>& word) {
  before_access(std::memory_order_relaxed);
  NativePlatform::wake_all(word.native);
}

void StressPlatform::reached(const char* path) {
  if (Status* status = this_backend.status) {
    status->count(path);
  }
}

}  // namespace pinproof::stress
