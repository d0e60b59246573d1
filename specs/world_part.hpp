// The abstract state that a world other than the resident one keeps beside specs::World.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "scenario/observables.hpp"

namespace pinproof::specs {

// Its bytes, which are none for the resident world.
std::string initial_part(const scenario::Settings& settings);

std::int64_t observe_part(scenario::WorldKind world, std::string_view part,
                          const scenario::Observable& observable);

}  // namespace pinproof::specs
