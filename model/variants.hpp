// The known-wrong variants. Each replaces one operation, and leaves the pins and locks that other
// operations take for themselves as they are.
#pragma once

#include <string_view>

#include "model/world.hpp"

namespace pinproof::model {

// Call after the right forms are defined. Throws std::runtime_error for an unknown name.
void apply_variant(World& world, std::string_view name);

}  // namespace pinproof::model
