// Contract: a forward scan of an index's leaves, one leaf at a time. It copies a leaf's entries under a
// share lock, and visits the heap for them with no lock on the leaf.
//
// VACUUM could meanwhile recycle a copied TID. Either the scan's pin on the leaf prevents that, or the scan
// is one that cannot be fooled: its snapshot hides the new row, and the leaf's LSN tells kill_items().
//
// A ScanPosition is part of its backend's private state. The caller holds no lock between calls.
// Follows _bt_readpage and _bt_drop_lock_and_maybe_pin in PostgreSQL 18.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "heap.hpp"
#include "leaf_page.hpp"

namespace pinproof::impl {

enum class ScanKind : std::uint32_t { plain, index_only, non_mvcc };

struct ScanItem {
  IndexEntry entry;
  std::uint16_t offset = 0;   // on the leaf, when it was copied
  std::uint16_t is_dead = 0;  // its row is dead to everyone, so kill_items() may mark it
};

template <std::size_t LeafCapacity>
struct ScanPosition {
  static_assert(LeafCapacity <= UINT16_MAX, "an offset must fit a ScanItem");

  // What the scan knows of the leaf that it is on.
  struct Leaf {
    Lsn saved_lsn = 0;  // if it dropped the pin
    BlockNumber block = no_block;
    BufferId pinned = no_buffer;
    std::uint32_t count = 0;
    std::uint32_t fetched = 0;
    std::array<ScanItem, LeafCapacity> items{};
  };

  [[nodiscard]] bool is_on_leaf() const { return leaf.block != no_block; }
  [[nodiscard]] bool has_item() const { return leaf.fetched < leaf.count; }
  [[nodiscard]] std::span<ScanItem> items() { return std::span(leaf.items).first(leaf.count); }

  ScanKind kind = ScanKind::plain;
  std::uint32_t drops_pin = 0;
  Xid snapshot = no_xid;
  BlockNumber next_block = no_block;
  Leaf leaf;
};

template <class Config>
using PositionIn = ScanPosition<Config::Page::capacity>;

template <class Config>
[[nodiscard]] PositionIn<Config> begin_scan(const Backend<Config>& index, BlockNumber first_leaf,
                                            ScanKind kind, Xid snapshot) {
  // An index-only scan trusts the visibility map, a non-MVCC scan would accept the new row, and an unlogged
  // leaf has no LSN to recheck.
  const bool drops_pin = kind == ScanKind::plain && index.log.is_enabled();
  return {.kind = kind, .drops_pin = drops_pin, .snapshot = snapshot, .next_block = first_leaf};
}

// Under a share lock. A leaf with nothing to copy leaves the scan between leaves.
template <class Leaf, std::size_t LeafCapacity>
void copy_leaf(const Leaf& page, ScanPosition<LeafCapacity>& scan) {
  const std::uint32_t count = page.count.load();
  for (std::uint32_t offset = 0; offset < count; ++offset) {
    if (!page.is_killed(offset)) {
      scan.leaf.items[scan.leaf.count++] = {page.entries[offset].load(), static_cast<std::uint16_t>(offset)};
    }
  }
  scan.leaf.block = scan.leaf.count > 0 ? scan.next_block : no_block;
  scan.next_block = page.right_link.load();
}

// Returns how many entries it copied, or nothing after the last leaf.
template <class Config>
std::optional<std::uint32_t> read_leaf(const Backend<Config>& index, PositionIn<Config>& scan) {
  Config::Platform::require(!scan.is_on_leaf(), "scan-is-in-order",
                            "a leaf is read before the last is released");
  if (scan.next_block == no_block) {
    return std::nullopt;
  }
  ScopedPin pinned = pin_block(index, scan.next_block);
  const ScopedContentLock lock(index, pinned.buffer(), LockMode::shared);
  copy_leaf(pinned.page(), scan);
  if (scan.is_on_leaf() && scan.drops_pin) {
    scan.leaf.saved_lsn = read_lsn(index, pinned.buffer());
  } else if (scan.is_on_leaf()) {
    scan.leaf.pinned = pinned.keep();
  }
  return scan.leaf.count;
}

// Needs has_item(). Takes the next copied entry, and returns its row's key if the scan can see the row.
template <class HeapConfig, std::size_t LeafCapacity>
[[nodiscard]] std::optional<Key> fetch_row(const Heap<HeapConfig>& heap, ScanPosition<LeafCapacity>& scan,
                                           Xid oldest_snapshot) {
  HeapConfig::Platform::require(scan.has_item(), "scan-is-in-order",
                                "a row is fetched past the leaf's last entry");
  ScanItem& item = scan.leaf.items[scan.leaf.fetched++];
  if (scan.kind == ScanKind::index_only && heap.visibility.is_all_visible(item.entry.tid.block)) {
    HeapConfig::Platform::reached("heap-skipped");
    return item.entry.key;
  }
  const Tuple tuple = fetch_tuple(heap, item.entry.tid);
  item.is_dead = tuple.is_dead_to_all(oldest_snapshot);
  const bool is_visible =
      scan.kind == ScanKind::non_mvcc ? tuple.is_current() : tuple.is_visible(scan.snapshot);
  return is_visible ? std::optional(tuple.key) : std::nullopt;
}

template <class Config>
void release_leaf(const Backend<Config>& index, PositionIn<Config>& scan) {
  const BufferId pinned = scan.leaf.pinned;
  scan.leaf = {};
  if (pinned != no_buffer) {
    unpin(index, pinned);
  }
}

}  // namespace pinproof::impl
