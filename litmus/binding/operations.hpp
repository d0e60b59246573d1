// Every protocol's operations, bound to the production code or to a wrong variant of it.
#pragma once

#include <stdexcept>
#include <string>

#include "litmus/binding/header_lock.hpp"
#include "litmus/binding/killitems.hpp"
#include "litmus/binding/lsn.hpp"
#include "litmus/binding/pin.hpp"
#include "litmus/binding/vacuum.hpp"
#include "litmus/variants/header_lock.hpp"
#include "litmus/variants/killitems.hpp"
#include "litmus/variants/lsn.hpp"
#include "litmus/variants/pin.hpp"
#include "litmus/variants/vacuum.hpp"

namespace pinproof::binding {

// An empty `variant` gives the production form.
template <class World>
Operations<World> bind_operations(const std::string& variant) {
  Operations<World> operations;
#define PINPROOF_PROTOCOL(identifier) bind_##identifier(operations);
#include "specs/protocols.def"
#undef PINPROOF_PROTOCOL

  bool is_bound = variant.empty();
#define PINPROOF_PROTOCOL(identifier) is_bound = is_bound || bind_##identifier##_variant(operations, variant);
#include "specs/protocols.def"
#undef PINPROOF_PROTOCOL
  if (!is_bound) {
    throw std::logic_error("the implementation has no variant '" + variant + "'");
  }
  return operations;
}

}  // namespace pinproof::binding
