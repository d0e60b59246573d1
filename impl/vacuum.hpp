// Contract: VACUUM's three passes, one page at a time. Run one VACUUM on a table at once, in this order:
// prune_heap_page() on heap pages, vacuum_leaf() on every leaf or else vacuum_tree(), then reap_heap_page()
// on those heap pages. Only the last frees TIDs. By then every scan that copied one under a continuous pin
// has moved on.
//
// DeadTids is part of its backend's private state. The caller holds no pin on these pages.
// Follows lazy_scan_heap, btvacuumpage and lazy_vacuum_heap_page in PostgreSQL 18.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "cleanup_lock.hpp"
#include "heap.hpp"
#include "leaf_page.hpp"

namespace pinproof::impl {

template <std::size_t Capacity>
struct DeadTids {
  [[nodiscard]] bool contains(Tid tid) const {
    return std::ranges::binary_search(std::span(tids).first(count), tid);
  }

  // Add them in ascending order. One that does not fit is left for the next VACUUM.
  bool add(Tid tid) {
    if (count == Capacity) {
      return false;
    }
    tids[count++] = tid;
    return true;
  }

  std::uint32_t count = 0;
  std::array<Tid, Capacity> tids{};
};

// Call it on blocks in ascending order. Returns how many TIDs it added to `dead`.
template <class Config, std::size_t Capacity>
std::uint32_t prune_heap_page(const Heap<Config>& heap, BlockNumber block, Xid oldest_snapshot,
                              DeadTids<Capacity>& dead) {
  const ScopedPin pinned = pin_block(heap.backend, block);
  // Pruning takes away storage that a pinner may be reading. It is not worth waiting for.
  const bool may_prune = try_lock_for_cleanup(heap.backend, pinned.buffer());
  if (!may_prune) {
    lock_content(heap.backend, pinned.buffer(), LockMode::shared);
  }
  const ScopedContentLock lock(heap.backend, pinned.buffer(), std::adopt_lock);
  auto& slots = pinned.page().slots;
  std::uint32_t added = 0;
  bool has_changed_page = false;
  for (std::uint32_t slot = 0; slot < slots.size(); ++slot) {
    const Tuple tuple = slots[slot].load();
    const bool prunes = may_prune && tuple.use == Tuple::Use::normal && tuple.is_dead_to_all(oldest_snapshot);
    if (prunes) {
      slots[slot].store({Tuple::Use::pruned});
      has_changed_page = true;
    }
    if ((prunes || tuple.use == Tuple::Use::pruned) && dead.add({block, slot})) {
      ++added;
    }
  }
  if (has_changed_page) {
    log_change(heap.backend, pinned.buffer());
  }
  return added;
}

// Under a cleanup lock. Returns how many it removed.
template <class Config, std::size_t Capacity>
std::uint32_t remove_dead_entries(const Backend<Config>& index, BufferId buffer,
                                  const DeadTids<Capacity>& dead) {
  auto& leaf = index.page(buffer);
  const std::uint32_t removed =
      leaf.remove_if([&](std::uint32_t offset) { return dead.contains(leaf.entries[offset].load().tid); });
  if (removed > 0) {
    log_change(index, buffer);
  }
  return removed;
}

// Returns how many entries it removed, or nothing if another backend already waits to clean up the leaf.
// It takes the cleanup lock even with nothing to remove: a pinned scan may hold a TID that has left the leaf.
template <class Config, std::size_t Capacity>
[[nodiscard]] std::optional<std::uint32_t> vacuum_leaf(const Backend<Config>& index, BlockNumber block,
                                                       const DeadTids<Capacity>& dead) {
  const ScopedPin pinned = pin_block(index, block);
  if (!lock_for_cleanup(index, pinned.buffer())) {
    return std::nullopt;
  }
  const ScopedContentLock lock(index, pinned.buffer(), std::adopt_lock);
  return remove_dead_entries(index, pinned.buffer(), dead);
}

// Returns how many slots it freed.
template <class Config, std::size_t Capacity>
std::uint32_t reap_heap_page(const Heap<Config>& heap, BlockNumber block, Xid oldest_snapshot,
                             const DeadTids<Capacity>& dead) {
  const ScopedPin pinned = pin_block(heap.backend, block);
  const ScopedContentLock lock(heap.backend, pinned.buffer(), LockMode::exclusive);
  auto& slots = pinned.page().slots;
  std::uint32_t freed = 0;
  bool is_all_visible = true;
  for (std::uint32_t slot = 0; slot < slots.size(); ++slot) {
    if (dead.contains({block, slot})) {
      slots[slot].store({});
      ++freed;
    } else {
      const Tuple tuple = slots[slot].load();
      is_all_visible &= tuple.use == Tuple::Use::unused || tuple.is_visible_to_all(oldest_snapshot);
    }
  }
  if (freed > 0) {
    log_change(heap.backend, pinned.buffer());
  }
  if (is_all_visible) {
    heap.visibility.set(block, true);
  }
  return freed;
}

}  // namespace pinproof::impl
