#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <pinproof/check.hpp>

namespace pinproof::test {

template <class T>
using Atomic = Platform::Atomic<T>;
template <class T>
using Plain = Platform::Plain<T>;

// The build gives source files their paths in the repository, and variables are named from those files.
class ApiTest : public testing::Test {
 protected:
  ApiTest() { std::filesystem::current_path(PINPROOF_SOURCE_DIR); }
};

MATCHER_P2(ends_as, verdict, words, "") {
  return arg.verdict == verdict && arg.report.find(words) != std::string::npos;
}

// Two threads that each call run().
template <class Object>
Result check_two_runs(const Options& options = {}) {
  return Scenario<Object>().thread(PINPROOF_CALL(run)).thread(PINPROOF_CALL(run)).check(options);
}

}  // namespace pinproof::test
