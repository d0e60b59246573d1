#include "tsan/runner/board.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <stdexcept>

namespace pinproof::stress {
namespace {

Job the_job;
std::deque<Shared<Status>> statuses;
std::optional<Shared<Relaxed<bool>>> has_last_word;

}  // namespace

void Status::count(const char* name) {
  const auto first = reinterpret_cast<std::uintptr_t>(name);
  for (std::size_t probe = 0; probe < counters_.size(); ++probe) {
    Counter& counter = counters_[(first + probe) % counters_.size()];
    const char* const owner = counter.name.load();
    if (owner == nullptr || owner == name) {
      counter.name.store(name);
      counter.total.store(counter.total.load() + 1);
      return;
    }
  }
  throw std::length_error("there are too many paths to count");
}

void Status::add_counts_to(std::map<std::string, std::uint64_t>& totals) const {
  for (const Counter& counter : counters_) {
    if (const char* name = counter.name.load()) {
      totals[name] += counter.total.load();
    }
  }
}

void Status::enter(const char* call) {
  const std::uint32_t depth = depth_.load();
  calls_.at(depth).store(call);
  depth_.store(depth + 1);
}

const char* Status::innermost_call() const {
  const std::uint32_t depth = depth_.load();
  return depth == 0 ? "" : calls_[depth - 1].load();
}

std::string Status::calls() const {
  std::string text;
  for (std::uint32_t level = 0; level < depth_.load(); ++level) {
    if (const char* call = calls_[level].load()) {
      text += (text.empty() ? "" : " > ") + std::string(call);
    }
  }
  return text;
}

void open_board(const Job& job, std::uint32_t backends) {
  the_job = job;
  has_last_word.emplace();
  while (statuses.size() < backends) {
    statuses.emplace_back();
  }
}

const Job& job() {
  return the_job;
}

Status& status_of(std::uint32_t backend) {
  return *statuses.at(backend);
}

std::map<std::string, std::uint64_t> all_counts() {
  std::map<std::string, std::uint64_t> totals;
  for (const Shared<Status>& status : statuses) {
    status->add_counts_to(totals);
  }
  return totals;
}

bool claim_last_word() {
  return !has_last_word || (*has_last_word)->replace(false, true);
}

}  // namespace pinproof::stress
