// The page LSN: one value, which a reader gets whole. A hint moves it only on a clean page.
#include "specs/protocol.hpp"

namespace pinproof::specs {
namespace {

Progress lsn_result(int record) {
  return returns(static_cast<std::int64_t>(lsn_of_record(record)));
}

Progress read_lsn(Turn& turn) {
  return lsn_result(turn.buffer().last_record);
}

// Decides whether to log an image, logs it, then dirties the page. Others may act in between.
Progress hint(Turn& turn) {
  Buffer& buffer = turn.buffer();
  int& image_record = turn.me.carried;
  switch (turn.me.phase) {
    case 0:
      if (buffer.dirty != 0) {
        return returns();
      }
      image_record = turn.settings.checksums && buffer.last_record == 0 ? 1 : 0;
      return continues;
    case 1:
      image_record = image_record != 0 ? ++turn.world.log_records : 0;
      return continues;
    default:
      if (turn.is_header_locked()) {
        return blocks;
      }
      if (buffer.dirty == 0 && image_record != 0) {
        buffer.last_record = image_record;
      }
      buffer.dirty = 1;
      return returns();
  }
}

Progress log_change(Turn& turn) {
  if (turn.me.phase == 0) {
    if (turn.is_header_locked()) {
      return blocks;
    }
    turn.buffer().dirty = 1;
    return continues;
  }
  turn.buffer().last_record = ++turn.world.log_records;
  return lsn_result(turn.buffer().last_record);
}

}  // namespace

Protocol lsn_protocol() {
  using enum litmus::ResultType;
  return {
      .name = "lsn",
      .operations =
          {
              {"read_lsn", {Argument::buffer}, uint64, read_lsn},
              {"hint", {Argument::buffer}, none, hint},
              {"log_change", {Argument::buffer}, uint64, log_change},
          },
      .invariants = {"lsn-is-not-torn"},
      .paths = {"hint-moves-lsn", "hint-loses-race"},
      .variants = {{"unlocked-halves", scenario::LsnForm::halves},
                   {"word-load-of-halves", scenario::LsnForm::word},
                   {"lsn-every-leaf"},
                   {"lsn-v1"}},
  };
}

}  // namespace pinproof::specs
