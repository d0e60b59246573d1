// Killing index entries: a scan may mark an entry that it copied and whose row is still dead, and
// nothing else. It may also leave any of them alone, since a lost hint does no harm.
#include "specs/protocol.hpp"

namespace pinproof::specs {
namespace {

// One step for each copied entry: readers share the lock, and can see some marks without the others.
Progress kill_items(Turn& turn) {
  Scan& scan = turn.me.scan;
  int& found = turn.me.carried;
  if (turn.me.phase == scan.copied.count) {
    return returns(found);
  }
  Entry& copy = scan.copied.slots.at(turn.me.phase);
  const bool is_remembered = copy.killed != 0;
  copy.killed = 0;
  if (is_remembered && !turn.world.heap.at(copy.tid).is_present()) {
    for (Entry& entry : turn.world.leaves.at(scan.leaf).all()) {
      if (entry.key == copy.key && entry.tid == copy.tid && turn.may()) {
        entry.killed = 1;
        ++found;
        break;
      }
    }
  }
  return continues;
}

}  // namespace

Protocol killitems_protocol() {
  return {
      .name = "killitems",
      .operations = {{.name = "kill_items",
                      .result = litmus::ResultType::int32,
                      .step = kill_items,
                      .needs_rows = true}},
      .invariants = {"no-live-entry-killed"},
      .paths = {"lsn-changed", "entry-killed", "killed-entries-removed"},
      .variants = {{"no-lsn-recheck"}, {"lsn-saved-after-repin"}, {"unlogged-drops-pin"}},
  };
}

}  // namespace pinproof::specs
