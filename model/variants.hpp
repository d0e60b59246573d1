// The known-wrong variants of the five core protocols. Each replaces one operation, and leaves the pins and
// locks that other operations take for themselves as they are.
#pragma once

#include "model/world.hpp"

namespace pinproof::model {

void define_core_variants(World& world);

}  // namespace pinproof::model
