#include "tsan/runner/crew.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

#include "tsan/runner/platform.hpp"
#include "tsan/runner/random.hpp"

namespace pinproof::stress {
namespace {

void work_to_end(const Crew& crew, std::uint32_t backend, std::uint64_t seed) {
  become_backend(backend, seed);
  try {
    crew.work(backend);
  } catch (const std::exception& error) {
    fail(checker::Verdict::error, "", error.what());
  }
  status_of(backend).has_ended.store(true);
}

void fork_backend(const Crew& crew, std::uint32_t backend, std::uint64_t seed) {
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == parent) {
      work_to_end(crew, backend, seed);
    }
    end_process(0);
  }
}

void reap_backends(int wait_options) {
  for (int status = 0; waitpid(-1, &status, wait_options) > 0;) {
    if (WIFSIGNALED(status)) {
      fail(checker::Verdict::error, "", fmt::format("a backend died ({})", strsignal(WTERMSIG(status))));
    }
    if (WEXITSTATUS(status) != 0) {
      // It has said why, or ThreadSanitizer has.
      end_process(1);
    }
  }
}

// It counts its own ticks, so a machine that is busy or suspended makes it more patient.
void watch(const Crew& crew) {
  constexpr std::chrono::duration<double> tick = std::chrono::milliseconds(5);
  std::uint64_t last_progress = 0;
  std::uint64_t idle_ticks = 0;
  for (std::uint32_t ended = 0; ended < crew.size;) {
    std::this_thread::sleep_for(tick);
    if (crew.uses_processes) {
      reap_backends(WNOHANG);
    }
    std::uint64_t progress = 0;
    ended = 0;
    for (std::uint32_t backend = 0; backend < crew.size; ++backend) {
      progress += status_of(backend).progress.load();
      ended += status_of(backend).has_ended.load() ? 1 : 0;
    }
    idle_ticks = std::exchange(last_progress, progress) == progress ? idle_ticks + 1 : 0;
    if (ended < crew.size && static_cast<double>(idle_ticks) * tick.count() >= job().stall_seconds) {
      fail(checker::Verdict::hang, "", fmt::format("nothing has finished for {:g} s", job().stall_seconds),
           crew.explain_stall());
    }
  }
}

}  // namespace

void run(const Crew& crew) {
  Random seeds(crew.seed);
  std::vector<std::thread> threads;
  try {
    for (std::uint32_t backend = 0; backend < crew.size; ++backend) {
      status_of(backend).has_ended.store(false);
      if (crew.uses_processes) {
        fork_backend(crew, backend, seeds.next());
      } else {
        threads.emplace_back(work_to_end, std::cref(crew), backend, seeds.next());
      }
    }
  } catch (const std::system_error& error) {
    fail(checker::Verdict::error, "", fmt::format("cannot start {} backends: {}", crew.size, error.what()));
  }
  watch(crew);
  reap_backends(0);
  for (std::thread& thread : threads) {
    thread.join();
  }
}

std::string describe_backend(std::uint32_t backend) {
  const Status& status = status_of(backend);
  const std::string calls = status.calls();
  if (status.has_ended.load() || calls.empty()) {
    return "done";
  }
  return (status.futex.load() != nullptr ? "asleep in " : "busy in ") + calls;
}

}  // namespace pinproof::stress
