// The transition system, and each of its wrong variants.
#pragma once

#include "prove/system/parser.hpp"

namespace pinproof::prove {

struct Systems {
  // Throws std::runtime_error.
  explicit Systems(const std::vector<SystemText>& layers) : right(parse_system(layers)) {
    for (const WrongVariant& variant : right.variants) {
      wrong.emplace(variant.name, parse_system(layers, variant.name));
    }
  }

  System right;
  std::map<std::string, System> wrong;
};

}  // namespace pinproof::prove
