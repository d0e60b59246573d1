#include "specs/protocol.hpp"

namespace pinproof::specs {
namespace {

Protocol in_world(Protocol protocol, scenario::WorldKind world) {
  protocol.world = world;
  for (Variant& variant : protocol.variants) {
    variant.world = world;
  }
  return protocol;
}

}  // namespace

const std::vector<Protocol>& protocols() {
  static const std::vector<Protocol> all = {
#define PINPROOF_PROTOCOL(identifier, world) in_world(identifier##_protocol(), scenario::WorldKind::world),
#include "specs/protocols.def"
#undef PINPROOF_PROTOCOL
  };
  return all;
}

const std::vector<Operation>& operations() {
  static const std::vector<Operation> all = [] {
    std::vector<Operation> joined;
    for (const Protocol& protocol : protocols()) {
      joined.insert(joined.end(), protocol.operations.begin(), protocol.operations.end());
    }
    return joined;
  }();
  return all;
}

}  // namespace pinproof::specs
