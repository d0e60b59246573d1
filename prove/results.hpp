// Checks obligations, and words what came of them.
#pragma once

#include "cli/result.hpp"
#include "prove/obligation.hpp"

namespace pinproof::prove {

// The `obligations` and `left_out` of the JSON document, which docs/proofs.md describes.
cli::Json check_obligations(const std::vector<Obligation>& obligations);

// Without `is_verbose`, an obligation that passes is only counted.
std::string results_text(const cli::Json& document, bool is_verbose);

}  // namespace pinproof::prove
