// Runs a scenario's calls against the specification alone, in every order.
#pragma once

#include <functional>
#include <set>

#include "checker/budget.hpp"
#include "checker/history/specification.hpp"

namespace pinproof::checker {

// The values of the script's locations in a final state of the specification.
using ObserveSpec = std::function<std::vector<Value>(const Specification::State&)>;

// The threads of `script` only call operations, and each call's reply is its result.
std::set<Outcome> sequential_outcomes(Program& script, const Specification& specification,
                                      const ObserveSpec& observe, Budget& budget);

}  // namespace pinproof::checker
