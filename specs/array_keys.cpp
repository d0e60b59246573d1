// Array keys: a scan for a list of keys finds what one lookup for each would, however it moves between
// leaves.
#include "specs/tree_world.hpp"

namespace pinproof::specs {
namespace {

Progress array_scan(Turn& turn) {
  return scan_for(turn, turn.argument(0));
}

}  // namespace

Protocol array_keys_protocol() {
  return {
      .name = "array-keys",
      .operations = {{"array_scan", {key_mask}, litmus::ResultType::int32, array_scan}},
      .paths = {"array-descends-again", "array-steps-right", "array-guesses-right"},
      .variants = {{"descent-per-key"}, {"array-draft"}, {"scan-without-move-right"}, {"reread-link"}},
  };
}

}  // namespace pinproof::specs
