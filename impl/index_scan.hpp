// Contract: a whole index scan for a scope, built from leaf_scan.hpp and kill_items.hpp. It returns each row
// that its snapshot sees once, in key order, and leaves no pin behind. Between calls it may hold a pin on a
// leaf, which makes VACUUM wait. If next() throws PoolFailure, it may be called again.
#pragma once

#include <optional>

#include "kill_items.hpp"

namespace pinproof::impl {

struct ScanOptions {
  ScanKind kind = ScanKind::plain;
  BlockNumber first_leaf = 0;  // in a tree, find_leaf() of the range's low key
  Xid snapshot = no_xid;
  Xid oldest_snapshot = no_xid;  // of every backend: rows deleted before it may be killed
  KeyRange range{};
};

struct ScannedRow {
  Key key;
  Tid tid;
};

// Reads each leaf of the scan's range in turn. array_scan.hpp has another reader.
struct RangeOfKeys {
  template <class Config>
  std::optional<std::uint32_t> operator()(const Backend<Config>& index, PositionIn<Config>& scan) const {
    return read_leaf(index, scan);
  }
};

template <class IndexConfig, class HeapConfig, class LeafReader = RangeOfKeys>
class IndexScan {
 public:
  IndexScan(const Backend<IndexConfig>& index, const Heap<HeapConfig>& heap, const ScanOptions& options,
            LeafReader read_next_leaf = {})
      : index_(index),
        heap_(heap),
        oldest_snapshot_(options.oldest_snapshot),
        position_(begin_scan(index, options.first_leaf, options.kind, options.snapshot, options.range)),
        read_next_leaf_(read_next_leaf) {}

  IndexScan(const IndexScan&) = delete;
  IndexScan& operator=(const IndexScan&) = delete;
  ~IndexScan() { leave_leaf(); }

  [[nodiscard]] std::optional<ScannedRow> next() {
    do {
      while (position_.has_item()) {
        const Tid tid = position_.leaf.items[position_.leaf.fetched].entry.tid;
        if (const std::optional<Key> key = fetch_row(heap_, position_, oldest_snapshot_)) {
          return ScannedRow{*key, tid};
        }
      }
      leave_leaf();
    } while (read_next_leaf_(index_, position_));
    return std::nullopt;
  }

 private:
  void leave_leaf() {
    kill_items(index_, position_);
    release_leaf(index_, position_);
  }

  Backend<IndexConfig> index_;
  Heap<HeapConfig> heap_;
  Xid oldest_snapshot_;
  PositionIn<IndexConfig> position_;
  LeafReader read_next_leaf_;
};

}  // namespace pinproof::impl
