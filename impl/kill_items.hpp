// Contract: marks LP_DEAD the entries whose rows a scan found dead, and never a live entry. It may give up,
// as it does when the leaf cannot be read again, so it never throws.
// Call it before release_leaf(), holding no lock.
//
// Entries are matched by TID alone, which is safe only if no TID on the leaf has been recycled since it
// was read. A pin held throughout shows that, and so does an LSN that has not moved.
//
// Follows _bt_killitems in PostgreSQL 18.
#pragma once

#include <algorithm>
#include <utility>

#include "leaf_scan.hpp"

namespace pinproof::impl {

template <std::size_t LeafCapacity>
[[nodiscard]] bool has_items_to_kill(ScanPosition<LeafCapacity>& scan) {
  return std::ranges::any_of(scan.items(), &ScanItem::is_dead);
}

template <std::size_t LeafCapacity>
void forget_dead_items(ScanPosition<LeafCapacity>& scan) {
  for (ScanItem& item : scan.items()) {
    item.is_dead = 0;
  }
}

// Under a share lock. Returns how many of the scan's dead items it found.
template <class Config>
std::uint32_t mark_dead_items(const Backend<Config>& index, BufferId buffer, PositionIn<Config>& scan) {
  using Platform = typename Config::Platform;
  auto& leaf = index.page(buffer);
  const std::uint32_t count = leaf.count.load();
  std::uint32_t found = 0;
  bool has_changed_page = false;
  for (ScanItem& item : scan.items()) {
    if (!std::exchange(item.is_dead, 0)) {
      continue;
    }
    // Inserts move entries rightwards. One that moved left is missed, which is harmless.
    std::uint32_t offset = item.offset;
    while (offset < count && leaf.entries[offset].load().tid != item.entry.tid) {
      ++offset;
    }
    if (offset >= count) {
      continue;
    }
    ++found;
    Platform::require(leaf.entries[offset].load().key == item.entry.key, "no-live-entry-killed",
                      "the entry to be killed is a new one that reuses the dead row's TID");
    if (!leaf.is_killed(offset)) {
      Platform::reached("entry-killed");
      leaf.kill(offset);
      has_changed_page = true;
    }
  }
  if (has_changed_page) {
    mark_dirty_hint(index, buffer);
  }
  return found;
}

// A pin that got into the position would be copied into a mark, and keep VACUUM waiting.
template <class Config>
void require_dropped_pin(const Backend<Config>& /*index*/, const PositionIn<Config>& scan) {
  Config::Platform::require(scan.leaf.pinned == no_buffer, "dropped-pin-stays-dropped",
                            "a scan that drops its pins has one on the leaf whose entries it kills");
}

// Returns how many entries it found and left LP_DEAD.
template <class Config>
std::uint32_t kill_items(const Backend<Config>& index, PositionIn<Config>& scan) {
  if (!has_items_to_kill(scan)) {
    return 0;
  }
  if (!scan.drops_pin) {
    const ScopedContentLock lock(index, scan.leaf.pinned, LockMode::shared);
    return mark_dead_items(index, scan.leaf.pinned, scan);
  }
  require_dropped_pin(index, scan);
  if (const ScopedPin pinned = try_pin_block(index, scan.leaf.block)) {
    const ScopedContentLock lock(index, pinned.buffer(), LockMode::shared);
    if (read_lsn(index, pinned.buffer()) == scan.leaf.saved_lsn) {
      return mark_dead_items(index, pinned.buffer(), scan);
    }
    Config::Platform::reached("lsn-changed");
  }
  forget_dead_items(scan);
  return 0;
}

}  // namespace pinproof::impl
