#include "model/scan.hpp"

#include "model/lsn.hpp"
#include "model/pin.hpp"
#include "model/waiting.hpp"

namespace pinproof::model {
namespace {

using scenario::ScanKind;

void require_leaf_released(Scans& scans) {
  scans.table.machine.require(scans.position.get().item_count == 0, "scan-is-in-order",
                              "the scan has not released its leaf");
}

// _bt_readpage. Needs a share lock.
ScanPosition bt_readpage(Leaf& leaf, int number) {
  const LeafPage page = leaf.page.read();
  ScanPosition position{.leaf = number};
  for (int offset = 0; offset < page.count; ++offset) {
    if (leaf.lp_dead[offset].read() == 0) {
      position.items[position.item_count++] = {.entry = page.entries[offset], .offset = offset};
    }
  }
  return position;
}

Lsn save_lsn_then_release(Buffer& leaf) {
  const Lsn lsn = buffer_get_lsn_atomic(leaf);
  unlock_release_buffer(leaf);
  return lsn;
}

bool is_visible(RowState row, ScanKind kind) {
  return row == RowState::live ||
         row == (kind == ScanKind::non_mvcc ? RowState::inserted : RowState::deleted);
}

// IndexOnlyNext trusts the entry, so this is where a recycled TID would get through. A row that
// started live is never removed, and no other is visible to an MVCC scan.
int return_without_heap(Table& table, const IndexEntry& entry) {
  const scenario::Settings& settings = table.settings;
  table.machine.require(entry.tid < settings.row_count() && settings.rows[entry.tid] == scenario::Row::live,
                        "no-dead-row-returned", "an index-only scan returned a row that it cannot see");
  return entry.key;
}

// _bt_readnextpage and _bt_drop_lock_and_maybe_pin.
int read_leaf(Scans& scans) {
  ScanState scan = scans.require_begun();
  require_leaf_released(scans);
  if (scan.next_leaf == scans.table.leaf_count()) {
    return -1;
  }
  // Leaves never split here, so the right link is the next number.
  const int number = scan.next_leaf++;
  scans.state.set(scan);

  Leaf& leaf = scans.table.leaves[number];
  pin_and_lock(leaf.buffer, LockMode::share);
  ScanPosition position = scans.table.machine.summarize([&] { return bt_readpage(leaf, number); });
  if (position.item_count == 0) {
    unlock_release_buffer(leaf.buffer);
    return 0;
  }
  if (scan.drop_pin) {
    position.lsn = save_lsn_then_release(leaf.buffer);
  } else {
    unlock_buffer(leaf.buffer);
  }
  scans.position.set(position);
  return position.item_count;
}

// BTScanPosUnpinIfPinned and BTScanPosInvalidate.
void release_leaf(Scans& scans) {
  const bool drop_pin = scans.require_begun().drop_pin;
  const ScanPosition position = scans.position.get();
  scans.position.set({});
  if (position.item_count > 0 && !drop_pin) {
    unpin_buffer(scans.table.leaves[position.leaf].buffer);
  }
}

}  // namespace

Scans::Scans(World& world) : table(world.part<Table>()), state(world.machine()), position(world.machine()) {}

ScanState Scans::require_begun() {
  const ScanState scan = state.get();
  table.machine.require(scan.begun, "scan-is-in-order", "the backend has not called begin_scan");
  return scan;
}

bool may_drop_pin(const Table& table, ScanKind kind) {
  return kind == ScanKind::plain && table.settings.logged;
}

void begin_scan(Scans& scans, ScanKind kind, bool drop_pin) {
  require_leaf_released(scans);
  scans.state.set({.begun = true, .kind = kind, .drop_pin = drop_pin});
}

// _bt_next and index_fetch_heap.
int fetch_row(Scans& scans) {
  Table& table = scans.table;
  const ScanKind kind = scans.require_begun().kind;
  ScanPosition position = scans.position.get();
  if (position.next_item == position.item_count) {
    return 0;
  }
  ScanItem& item = position.items[position.next_item++];
  if (kind == ScanKind::index_only && table.all_visible.read() != 0) {
    scans.position.set(position);
    return return_without_heap(table, item.entry);
  }

  const HeapRow row =
      with_locked_page(table.heap_buffer, LockMode::share, [&] { return table.heap.read()[item.entry.tid]; });
  item.is_killed = is_dead_to_all(row.state) ? 1 : 0;
  scans.position.set(position);
  if (!is_visible(row.state, kind)) {
    return 0;
  }
  table.machine.require(row.key == item.entry.key, "row-matches-entry",
                        "a scan returned a row whose key is not its index entry's");
  return row.key;
}

void define_scan_operations(World& world) {
  Scans& scans = world.part<Scans>();
  world.define_operation("begin_scan", [&scans](Arguments arguments) {
    const auto kind = static_cast<ScanKind>(arguments[0]);
    begin_scan(scans, kind, may_drop_pin(scans.table, kind));
  });
  world.define_operation("read_leaf", [&scans](Arguments /*none*/) { return read_leaf(scans); });
  world.define_operation("fetch_row", [&scans](Arguments /*none*/) { return fetch_row(scans); });
  world.define_operation("release_leaf", [&scans](Arguments /*none*/) { release_leaf(scans); });
}

}  // namespace pinproof::model
