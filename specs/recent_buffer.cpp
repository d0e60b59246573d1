// A recent buffer: the call either pins the block, as pin_block would, or does nothing. The specification has
// no buffers, so it allows a miss at any time. Scenarios say where a hit is certain.
#include "specs/pool_world.hpp"
#include "specs/protocol.hpp"

namespace pinproof::specs {
namespace {

// It has two steps, since even a miss may pin some buffer for a while and so get in a sweep's way.
Progress pin_recent(Turn& turn) {
  if (turn.me.phase == 0) {
    return continues;
  }
  if (turn.may()) {
    return returns(0);
  }
  auto& all = turn.part<Pool>().blocks;
  ++all.at(turn.argument(0)).pins.at(turn.id);
  return std::ranges::count_if(all, &Pool::Block::is_pinned) <= turn.settings.pool.buffers ? returns(1)
                                                                                           : blocks;
}

}  // namespace

Protocol recent_buffer_protocol() {
  const litmus::Parameter buffer{"buffer", 0, scenario::PoolSettings::max_buffers - 1};
  return {
      .name = "recent-buffer",
      .operations = {{"pin_recent", {Argument::block, buffer}, litmus::ResultType::int32, pin_recent}},
      .paths = {"recent-hit", "recent-other-tag", "recent-not-valid", "recent-tag-changed"},
      .variants = {{"recent-lock-then-pin"},
                   {"recent-no-precheck"},
                   {"recent-no-second-check"},
                   {"recent-no-tag-check"},
                   {"recent-pin-first"},
                   {"recent-leaks-entry"},
                   {"recent-no-retest"}},
  };
}

}  // namespace pinproof::specs
