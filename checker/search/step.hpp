// One action of one thread, with the choice that it made. A list of these names an execution, whatever
// reductions found it.
#pragma once

#include "checker/program.hpp"

namespace pinproof::checker {

// A step includes the `call` directly before its action and the `result` directly after.
struct Step {
  ThreadId thread = 0;
  // How many messages are newer than the one that is read, slept on, or written behind.
  std::uint32_t staleness = 0;
  // The other thing that the action can do: a futex wait returns, a weak compare-exchange fails, an
  // update that would only duplicate its message just reads it.
  bool is_alternative = false;

  bool operator==(const Step&) const = default;
};

}  // namespace pinproof::checker
