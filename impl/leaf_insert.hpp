// Contract: adds an entry to an index's leaves. The caller holds no lock on them, and has already put the
// row in the heap. Config::Page is a LeafPage. These leaves do not split: tree_insert.hpp has those
// that do.
#pragma once

#include "content_lock.hpp"
#include "leaf_page.hpp"
#include "page_changes.hpp"
#include "read_buffer.hpp"

namespace pinproof::impl {

// Moves right from `block` to the entry's leaf. False if that leaf is full of live entries.
template <class Config>
[[nodiscard]] bool insert_entry(const Backend<Config>& index, BlockNumber block, IndexEntry entry) {
  while (true) {
    const ScopedPin pinned = pin_block(index, block);
    const ScopedContentLock lock(index, pinned.buffer(), LockMode::exclusive);
    auto& leaf = pinned.page();
    if (entry.key > leaf.high_key.load()) {
      block = leaf.right_link.load();
      continue;
    }
    if (leaf.count.load() == leaf.capacity) {
      // This frees no TID, so it needs no cleanup lock.
      if (leaf.remove_killed() == 0) {
        return false;
      }
      Config::Platform::reached("killed-entries-removed");
    }
    leaf.insert(entry);
    log_change(index, pinned.buffer());
    return true;
  }
}

}  // namespace pinproof::impl
