#pragma once

#include "litmus/binding/caller.hpp"

namespace pinproof::binding {

template <class World>
void bind_mark_restore(Operations<World>& /*operations*/) {}

template <class World>
bool bind_mark_restore_variant(Operations<World>& /*operations*/, std::string_view /*variant*/) {
  return false;
}

}  // namespace pinproof::binding
