// The cached root: reading it is pin_block, read_block and unpin_block in one, whatever the backend
// remembers.
#include "specs/pool_world.hpp"
#include "specs/protocol.hpp"

namespace pinproof::specs {
namespace {

Progress read_root(Turn& turn) {
  static const auto pin_step = std::ranges::find(operations(), "pin_block", &Operation::name)->step;
  const Progress pinning = pin_step(turn);
  if (!pinning.result) {
    return pinning;
  }
  if (*pinning.result != static_cast<int>(scenario::PoolSettings::Result::ok)) {
    return returns(-*pinning.result);
  }
  Pool::Block& root = turn.part<Pool>().blocks.at(turn.argument(0));
  --root.pins.at(turn.id);
  return returns(root.content);
}

}  // namespace

Protocol root_cache_protocol() {
  return {
      .name = "root-cache",
      .operations = {{"read_root", {Argument::block}, litmus::ResultType::int32, read_root}},
      .variants = {{"root-uncached"}, {"root-recent-lookups"}, {"root-copy-by-lsn"}},
  };
}

}  // namespace pinproof::specs
