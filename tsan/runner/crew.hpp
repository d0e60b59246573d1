// Runs backends to their end, under a watchdog.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace pinproof::stress {

struct Crew {
  std::uint32_t size = 1;
  bool uses_processes = false;
  std::uint64_t seed = 0;  // of the delays
  // It calls note_progress() now and then. An exception fails the job.
  std::function<void(std::uint32_t backend)> work;
  // The lines that explain a stall. The backends are still there, so it may read only atomics.
  std::function<std::vector<std::string>()> explain_stall;
};

// Fails the job when no backend has made progress for the job's stall_seconds.
void run(const Crew& crew);

// For a stall: "asleep in VACUUM > vacuum page > wait on latch".
std::string describe_backend(std::uint32_t backend);

}  // namespace pinproof::stress
