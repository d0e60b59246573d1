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
  bool ordered_atomics = true;
  bool uncontended_steps = true;
  bool guarded_tokens = true;
  bool symmetry = true;
  bool parking = true;
  bool fence_floors = true;
  bool late_sleeps = true;
  bool shadowed_stores = true;
  bool guarded_floors = true;
  bool loop_heads = true;
  bool fenced_loops = true;

  static constexpr Reductions none();
  bool operator==(const Reductions&) const = default;
};

struct NamedReduction {
  std::string_view name;
  bool Reductions::* is_on;
};

inline constexpr std::array<NamedReduction, 16> named_reductions = {{
    {"futile-reads", &Reductions::futile_reads},
    {"loop-collapse", &Reductions::loop_collapse},
    {"floors", &Reductions::floors},
    {"dead-views", &Reductions::dead_views},
    {"eager-steps", &Reductions::eager_steps},
    {"ordered-atomics", &Reductions::ordered_atomics},
    {"uncontended-steps", &Reductions::uncontended_steps},
    {"guarded-tokens", &Reductions::guarded_tokens},
    {"symmetry", &Reductions::symmetry},
    {"parking", &Reductions::parking},
    {"fence-floors", &Reductions::fence_floors},
    {"late-sleeps", &Reductions::late_sleeps},
    {"shadowed-stores", &Reductions::shadowed_stores},
    {"guarded-floors", &Reductions::guarded_floors},
    {"loop-heads", &Reductions::loop_heads},
    {"fenced-loops", &Reductions::fenced_loops},
}};

constexpr Reductions Reductions::none() {
  Reductions reductions;
  for (const NamedReduction& reduction : named_reductions) {
    reductions.*reduction.is_on = false;
  }
  return reductions;
}

}  // namespace pinproof::checker
