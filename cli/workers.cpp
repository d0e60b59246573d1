#include "cli/workers.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <list>

#include "checker/litmus/prelude.hpp"
#include "cli/process.hpp"

namespace pinproof::cli {
namespace {

using checker::Verdict;
using Clock = std::chrono::steady_clock;

std::atomic<bool> is_interrupted = false;

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { is_interrupted = true; };
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

// A worker prints a line with a count of states now and then, and last its result.
void work(const Input& input, const CheckOptions& options) {
  const Json result = check_file(
      input, options, [](std::uint64_t states) { write_all(STDOUT_FILENO, fmt::format("{}\n", states)); });
  write_all(STDOUT_FILENO, dump(result));
}

class Worker {
 public:
  Worker(std::size_t input_index, const Input& input, const CheckOptions& options)
      : index(input_index), input_(input), options_(options), child_([&] { work(input, options); }) {}

  // False once the worker has ended.
  bool read() {
    const bool has_more = child_.read_some();
    std::string& output = child_.output;
    for (std::size_t end = 0; !output.starts_with('{') && (end = output.find('\n')) != std::string::npos;) {
      states = std::strtoull(output.c_str(), nullptr, 10);
      output.erase(0, end + 1);
    }
    return has_more;
  }

  // A worker stops by itself at a limit, then takes a moment to explain what it found. This is for one
  // that does not.
  void enforce_limits() {
    constexpr std::chrono::seconds grace{5};
    const checker::Limits& limits = options_.limits;
    if (!stop_reason_.empty()) {
      if (Clock::now() > asked_to_stop_ + grace) {
        child_.send(SIGKILL);
      }
    } else if (is_interrupted) {
      stop_because("interrupted");
      child_.send(SIGINT);
    } else if (limits.seconds && seconds() > *limits.seconds) {
      stop_because(fmt::format("reached the time limit of {:g} s", *limits.seconds));
    }
  }

  Json result() {
    const std::string signal = child_.wait();
    if (Json parsed = Json::parse(child_.output, nullptr, false); parsed.is_object()) {
      return parsed;
    }
    Json lost = stop_reason_.empty()
                    ? bare_result(input_.name, options_.model, Verdict::error,
                                  fmt::format("the worker ended with no result{}",
                                              signal.empty() ? "" : " (" + signal + ")"))
                    : bare_result(input_.name, options_.model, Verdict::incomplete, stop_reason_);
    lost["states"] = states;
    lost["seconds"] = seconds();
    return lost;
  }

  [[nodiscard]] int pipe() const { return child_.pipe(); }

  std::size_t index;
  std::uint64_t states = 0;

 private:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - started_).count();
  }

  void stop_because(std::string reason) {
    stop_reason_ = std::move(reason);
    asked_to_stop_ = Clock::now();
  }

  const Input& input_;
  const CheckOptions& options_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point asked_to_stop_;
  std::string stop_reason_;
  ChildProcess child_;
};

// Waits a moment for output, and moves the results of workers that have ended into `results`.
void collect(std::list<Worker>& workers, std::vector<Json>& results) {
  constexpr int longest_wait_milliseconds = 100;
  std::vector<pollfd> pipes;
  for (const Worker& worker : workers) {
    pipes.push_back({.fd = worker.pipe(), .events = POLLIN});
  }
  poll(pipes.data(), pipes.size(), pipes.empty() ? 0 : longest_wait_milliseconds);
  auto worker = workers.begin();
  for (const pollfd& pipe : pipes) {
    worker->enforce_limits();
    if (pipe.revents != 0 && !worker->read()) {
      results[worker->index] = worker->result();
      worker = workers.erase(worker);
    } else {
      ++worker;
    }
  }
}

}  // namespace

std::vector<Json> check_in_workers(const std::vector<Input>& inputs, CheckOptions options, std::size_t jobs,
                                   const WorkerListener& listener) {
  catch_interrupts();
  options.limits.interrupted = &is_interrupted;
  // Parsed once here, the workers inherit it. For a small file it is a fifth of the work.
  litmus::c_prelude();
  std::vector<Json> results(inputs.size());
  std::list<Worker> workers;
  std::size_t started = 0;
  std::size_t reported = 0;
  while (reported < inputs.size()) {
    for (; started < inputs.size() && (is_interrupted || workers.size() < jobs); ++started) {
      if (is_interrupted) {
        results[started] = bare_result(inputs[started].name, options.model, Verdict::incomplete,
                                       "interrupted before it began");
      } else {
        workers.emplace_back(started, inputs[started], options);
      }
    }
    collect(workers, results);
    for (; reported < inputs.size() && !results[reported].is_null(); ++reported) {
      listener.on_result(results[reported]);
    }
    Progress progress{.finished = started - workers.size(), .total = inputs.size()};
    for (const Worker& worker : workers) {
      progress.running.push_back({inputs[worker.index].name, worker.states});
    }
    listener.on_progress(progress);
  }
  return results;
}

}  // namespace pinproof::cli
