// Runs pinproof-relacy on a scenario's text.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pinproof::model {

using Outcomes = std::vector<std::vector<std::int64_t>>;

struct Report {
  int status = 0;
  std::string error;
  std::string search;
  int preemption_bound = -1;
  std::uint64_t iterations = 0;
  Outcomes outcomes;
  // Each is "VERDICT SUBJECT".
  std::vector<std::string> failures;
};

// `text` is all that follows the scenario's title line.
Report run_model(const std::string& text, const std::string& orders = "seq_cst");

// Expects exactly these outcomes under seq_cst, some of them under the declared orders, and no failure.
// Outcome columns are ordered by name, so the variables here are called a, b, c and so on.
void expect_outcomes(const std::string& text, const Outcomes& expected);

}  // namespace pinproof::model
