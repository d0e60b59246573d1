// The parallel bitmap scan: the first worker to come builds the bitmap, and the others wait until it has.
#include "specs/bitmap_world.hpp"
#include "specs/protocol.hpp"

namespace pinproof::specs {
namespace {

Progress elect_builder(Turn& turn) {
  auto& bitmap = turn.part<SharedBitmap>();
  if (bitmap.has_builder == 0) {
    bitmap.has_builder = 1;
    return returns(1);
  }
  return bitmap.iterator == 0 ? blocks : returns(0);
}

Progress publish_iterator(Turn& turn) {
  turn.part<SharedBitmap>().iterator = turn.argument(0);
  return returns();
}

Progress attach_iterator(Turn& turn) {
  return returns(turn.part<SharedBitmap>().iterator);
}

Progress reset_for_rescan(Turn& turn) {
  turn.part<SharedBitmap>() = {};
  return returns();
}

}  // namespace

Protocol parallel_bitmap_protocol() {
  using enum litmus::ResultType;
  const litmus::Parameter iterator{"iterator", 1, scenario::max_backends};
  return {
      .name = "parallel-bitmap",
      .operations =
          {
              {"elect_builder", {}, int32, elect_builder},
              {"publish_iterator", {iterator}, none, publish_iterator},
              {"attach_iterator", {}, int32, attach_iterator},
              {"reset_for_rescan", {}, none, reset_for_rescan},
          },
      .invariants = {"one-builder", "worker-is-in-order"},
      .paths = {"builder-elected", "build-in-progress", "condition-sleep"},
      .variants = {{"bitmap-spinlock"},
                   {"bitmap-load-then-store"},
                   {"bitmap-broadcast-first"},
                   {"bitmap-relaxed-finish"},
                   {"bitmap-relaxed-failure"},
                   {"bitmap-sleeps-at-once"}},
  };
}

}  // namespace pinproof::specs
