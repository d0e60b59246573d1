// What the searches of one scenario have found so far.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "checker/program.hpp"
#include "checker/verdict.hpp"

namespace pinproof::model {

class Findings {
 public:
  // The first message for each verdict and subject.
  using Failures = std::map<std::pair<checker::Verdict, std::string>, std::string>;

  Findings(checker::Verdict expected, std::string expected_subject)
      : expected_(expected), expected_subject_(std::move(expected_subject)) {}

  void add_outcome(const checker::Outcome& outcome) { outcomes_.insert(outcome); }

  void add_failure(checker::Verdict verdict, std::string_view subject, std::string_view message) {
    failures_.try_emplace({verdict, std::string(subject)}, message);
    decided_ = decided_ || decides(verdict, subject);
  }

  // The scenario cannot be run, so nothing else that was found counts.
  void set_error(std::string cause) {
    if (!error_) {
      error_ = std::move(cause);
    }
  }

  // True once no further failure could change the scenario's verdict.
  [[nodiscard]] bool decided() const { return decided_; }
  [[nodiscard]] const std::set<checker::Outcome>& outcomes() const { return outcomes_; }
  [[nodiscard]] const Failures& failures() const { return failures_; }
  [[nodiscard]] const std::optional<std::string>& error() const { return error_; }

 private:
  [[nodiscard]] bool decides(checker::Verdict verdict, std::string_view subject) const {
    using enum checker::Verdict;
    if (expected_ == race || expected_ == assertion || expected_ == hang) {
      return verdict == expected_ && (expected_subject_.empty() || subject == expected_subject_);
    }
    // A race or an assertion that is still to be found would outrank a hang.
    return verdict != hang;
  }

  checker::Verdict expected_;
  std::string expected_subject_;
  bool decided_ = false;
  std::set<checker::Outcome> outcomes_;
  Failures failures_;
  std::optional<std::string> error_;
};

}  // namespace pinproof::model
