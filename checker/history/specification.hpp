// A sequential specification: what each operation may do when nothing runs beside it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/program.hpp"

namespace pinproof::checker {

class Specification {
 public:
  // Equal states must be equal bytes.
  using State = std::string;

  // An operation may take several atomic steps. Its last one has the result.
  struct Step {
    State state;
    std::optional<Value> result;
  };

  Specification() = default;
  Specification(const Specification&) = delete;
  Specification& operator=(const Specification&) = delete;
  virtual ~Specification() = default;

  [[nodiscard]] virtual State initial() const = 0;
  // Every next step of the thread's call: none while it blocks, several where it is nondeterministic.
  [[nodiscard]] virtual std::vector<Step> steps(const State& state, ThreadId thread,
                                                const Call& call) const = 0;
  // Whether what the outcome says of the final state is true of `state`.
  [[nodiscard]] virtual bool can_end_as(const State& /*state*/, const Outcome& /*outcome*/) const {
    return true;
  }
  // The state in which thread `i` has the part that thread `order[i]` has in `state`. Giving one promises
  // that steps() treats all threads alike, which lets the search use their symmetry.
  [[nodiscard]] virtual std::optional<State> renamed(const State& /*state*/,
                                                     std::span<const ThreadId> /*order*/) const {
    return std::nullopt;
  }
};

}  // namespace pinproof::checker
