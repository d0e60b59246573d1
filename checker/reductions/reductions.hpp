// The switches for the search's reductions. No verdict and no outcome depends on them. Each has a file
// in this folder with the argument for that.
#pragma once

#include <array>
#include <string_view>

namespace pinproof::checker {

struct Reductions {
  bool futile_reads = true;
  bool loop_collapse = true;
  bool floors = true;
  bool dead_views = true;
  bool eager_steps = true;

  static constexpr Reductions none() { return {false, false, false, false, false}; }
};

struct NamedReduction {
  std::string_view name;
  bool Reductions::* is_on;
};

inline constexpr std::array<NamedReduction, 5> named_reductions = {{
    {"futile-reads", &Reductions::futile_reads},
    {"loop-collapse", &Reductions::loop_collapse},
    {"floors", &Reductions::floors},
    {"dead-views", &Reductions::dead_views},
    {"eager-steps", &Reductions::eager_steps},
}};

}  // namespace pinproof::checker
