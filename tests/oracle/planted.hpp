// Programs written to tempt one reduction or rule each. Their verdicts must hold with any reductions on.
#pragma once

#include <string_view>

#include "checker/fault.hpp"

namespace pinproof::oracle {

using checker::Verdict;

// A `C` file with variables x, y, z and data, and the shorthands of planted.cpp.
struct Planted {
  std::string_view headers;
  std::string_view body;
  bool spin_writes = false;  // then the search is finite only with futile reads skipped
};

void expect_fault(const Planted& planted, const checker::Fault& expected);

}  // namespace pinproof::oracle
