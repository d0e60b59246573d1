// pinproof-relacy: runs the models on the scenario on standard input, and prints one JSON document.
// It is a process of its own because Relacy replaces the allocator and cannot be interrupted.
#include <exception>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "model/check.hpp"

namespace pinproof::model {
namespace {

using Json = nlohmann::ordered_json;

constexpr int error_status = 2;

Json to_json(const Result& result) {
  Json document = {{"search", scenario::to_string(result.search)}};
  if (result.preemption_bound) {
    document["preemption_bound"] = *result.preemption_bound;
  }
  document["iterations"] = result.iterations;
  document["outcomes"] = result.findings.outcomes();
  Json& failures = document["failures"] = Json::array();
  for (const auto& [kind, message] : result.findings.failures()) {
    failures.push_back(
        {{"verdict", checker::to_string(kind.first)}, {"subject", kind.second}, {"message", message}});
  }
  return document;
}

Json run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 3 || arguments[0] != "--orders" ||
      (arguments[1] != "seq_cst" && arguments[1] != "declared")) {
    throw std::runtime_error("usage: pinproof-relacy --orders seq_cst|declared FILE_NAME < SCENARIO");
  }
  const Orders orders = arguments[1] == "declared" ? Orders::declared : Orders::seq_cst;
  const std::string& file = arguments[2];
  const std::string text(std::istreambuf_iterator<char>(std::cin), {});
  try {
    return to_json(check(scenario::load(text, file), orders));
  } catch (const litmus::InputError& error) {
    throw std::runtime_error(
        fmt::format("{}:{}:{}: {}", file, error.position().line, error.position().column, error.what()));
  }
}

// A message may quote bytes of the scenario that are not UTF-8.
void print(const Json& document) {
  std::cout << document.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace
}  // namespace pinproof::model

// NOLINTNEXTLINE(bugprone-exception-escape): only a failure to allocate the error's own text escapes
int main(int argc, char** argv) {
  using namespace pinproof::model;
  try {
    print(run({argv + 1, argv + argc}));
    return 0;
  } catch (const std::exception& error) {
    print({{"error", error.what()}});
    return error_status;
  }
}
