// The obligations that the solver settles: `initial`, `inductive`, `safe`, `possible`, and the `wrong`
// variants' failures.
#pragma once

#include "prove/obligation.hpp"
#include "prove/solver/solver.hpp"
#include "prove/systems.hpp"

namespace pinproof::prove {

// They refer to both arguments.
std::vector<Obligation> proof_obligations(const Systems& systems, const Solver& solver);

}  // namespace pinproof::prove
