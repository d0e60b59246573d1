#include "tests/model/run_model.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdio>
#include <memory>
#include <stdexcept>

#include <nlohmann/json.hpp>

namespace pinproof::model {

Report run_model(const std::string& text, const std::string& orders) {
  const std::string command = "'" PINPROOF_BINARY_DIR "/pinproof-relacy' --orders " + orders +
                              " test.litmus <<'END_OF_SCENARIO'\nPG test\n" + text + "\nEND_OF_SCENARIO\n";
  std::unique_ptr<FILE, int (*)(FILE*)> output(popen(command.c_str(), "r"), pclose);
  if (!output) {
    throw std::runtime_error("cannot start pinproof-relacy");
  }
  const nlohmann::json document = nlohmann::json::parse(output.get());
  const int status = pclose(output.release());

  Report report{.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1, .error = document.value("error", "")};
  if (!report.error.empty()) {
    return report;
  }
  report.search = document.at("search");
  report.preemption_bound = document.value("preemption_bound", -1);
  report.iterations = document.at("iterations");
  report.outcomes = document.at("outcomes").get<Outcomes>();
  for (const nlohmann::json& failure : document.at("failures")) {
    report.failures.push_back(failure.at("verdict").get<std::string>() + " " +
                              failure.at("subject").get<std::string>());
  }
  return report;
}

void expect_outcomes(const std::string& text, const Outcomes& expected) {
  SCOPED_TRACE(text);
  const Report exact = run_model(text);
  EXPECT_EQ(exact.error, "");
  EXPECT_THAT(exact.failures, testing::IsEmpty());
  EXPECT_EQ(exact.outcomes, expected);

  const Report weak = run_model(text, "declared");
  EXPECT_THAT(weak.failures, testing::IsEmpty());
  EXPECT_THAT(weak.outcomes, testing::Not(testing::IsEmpty()));
  EXPECT_THAT(weak.outcomes, testing::IsSubsetOf(expected));
}

}  // namespace pinproof::model
