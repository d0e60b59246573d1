// Mark and restore: a mark is a copy of the whole scan, made at once. It holds off VACUUM exactly if the scan
// did when it was marked.
#include "specs/protocol.hpp"

namespace pinproof::specs {
namespace {

Progress mark_position(Turn& turn) {
  turn.me.mark = turn.me.scan;
  for (Entry& entry : turn.me.mark.copied.all()) {
    entry.killed = 0;
  }
  return returns();
}

// A scan that is still on the marked leaf may go on remembering what it found dead there.
Progress restore_position(Turn& turn) {
  Scan& scan = turn.me.scan;
  if (scan.leaf != nobody && scan.leaf == turn.me.mark.leaf) {
    scan.fetched = turn.me.mark.fetched;
  } else {
    scan = turn.me.mark;
  }
  return returns();
}

Progress drop_mark(Turn& turn) {
  turn.me.mark = {};
  return returns();
}

}  // namespace

Protocol mark_restore_protocol() {
  using enum litmus::ResultType;
  constexpr bool needs_rows = true;
  return {
      .name = "mark-restore",
      .operations =
          {
              {"mark_position", {}, none, mark_position, needs_rows},
              {"restore_position", {}, none, restore_position, needs_rows},
              {"drop_mark", {}, none, drop_mark, needs_rows},
          },
      .invariants = {"dropped-pin-stays-dropped"},
      .paths = {"mark-saved", "saved-mark-restored", "recheck-skipped"},
      .variants = {{"kill-keeps-pin"},
                   {"kill-keeps-pin-of-changed-leaf"},
                   {"drop-pin-flag-alone"},
                   {"drop-pin-flag-alone-no-asserts"},
                   {"pin-transfer"},
                   {"pin-transfer-leaves-mark-saved"}},
  };
}

}  // namespace pinproof::specs
