// The header lock: while one backend holds it, nobody else changes the refcount, the usage count, the
// flags or the tag.
#include "specs/protocol.hpp"

namespace pinproof::specs {
namespace {

Progress lock_header(Turn& turn) {
  if (turn.is_header_locked()) {
    return blocks;
  }
  turn.buffer().header_holder = turn.id;
  return returns();
}

Progress unlock_header(Turn& turn) {
  turn.buffer().header_holder = nobody;
  return returns();
}

Progress refcount(Turn& turn) {
  return returns(turn.world.refcount(turn.argument(0)));
}
Progress usage(Turn& turn) {
  return returns(turn.buffer().usage);
}
Progress is_dirty(Turn& turn) {
  return returns(turn.buffer().dirty);
}

Progress set_tag(Turn& turn) {
  turn.buffer().tag = turn.argument(1);
  return returns();
}

Progress pin_locked(Turn& turn) {
  turn.my_pins() = 1;
  return unlock_header(turn);
}

Progress sweep(Turn& turn) {
  if (turn.is_header_locked()) {
    return blocks;
  }
  if (turn.world.refcount(turn.argument(0)) > 0) {
    return returns(0);
  }
  if (turn.buffer().usage > 0) {
    --turn.buffer().usage;
    return returns(0);
  }
  turn.my_pins() = 1;
  return returns(1);
}

}  // namespace

Protocol header_lock_protocol() {
  using enum litmus::ResultType;
  return {
      .name = "header-lock",
      .operations =
          {
              {"lock_header", {Argument::buffer}, none, lock_header},
              {"unlock_header", {Argument::buffer}, none, unlock_header},
              {"refcount", {Argument::buffer}, int32, refcount},
              {"usage", {Argument::buffer}, int32, usage},
              {"is_dirty", {Argument::buffer}, int32, is_dirty},
              {"set_tag", {Argument::buffer, Argument::integer}, none, set_tag},
              {"pin_locked", {Argument::buffer}, none, pin_locked},
              {"sweep", {Argument::buffer}, int32, sweep},
          },
      .invariants = {"lock-is-held", "lock-is-not-held", "pin-count-fits", "pinned-buffer-keeps-tag",
                     "no-leaked-lock"},
      .paths = {"header-backoff"},
      .variants = {{"relaxed-unlock"}, {"subtracting-unpin"}},
  };
}

}  // namespace pinproof::specs
