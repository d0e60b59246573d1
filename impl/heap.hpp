// Contract: row operations on a heap, one page at a time. Each pins and locks its page itself, so the
// caller holds no lock on it. Config::Page is a HeapPage.
//
// In a paging pool each may throw PoolFailure, having changed nothing.
#pragma once

#include <optional>

#include "content_lock.hpp"
#include "heap_page.hpp"
#include "page_changes.hpp"
#include "read_buffer.hpp"

namespace pinproof::impl {

// One backend's handle on a heap.
template <class Config>
struct Heap {
  using Map = VisibilityMap<typename Config::Platform, most_blocks<Config>()>;

  Backend<Config> backend;
  Map& visibility;
};

template <class Config>
[[nodiscard]] Tuple fetch_tuple(const Heap<Config>& heap, Tid tid) {
  return Config::Platform::call("fetch heap tuple", [&] {
    const ScopedPin pinned = pin_block(heap.backend, tid.block);
    const ScopedContentLock lock(heap.backend, pinned.buffer(), LockMode::shared);
    return pinned.page().slots.at(tid.slot).load();
  });
}

// Empty if the page is full. The caller adds the index entry afterwards.
template <class Config>
[[nodiscard]] std::optional<Tid> insert_row(const Heap<Config>& heap, BlockNumber block, Key key, Xid xid) {
  const ScopedPin pinned = pin_block(heap.backend, block);
  const ScopedContentLock lock(heap.backend, pinned.buffer(), LockMode::exclusive);
  auto& slots = pinned.page().slots;
  for (std::uint32_t slot = 0; slot < slots.size(); ++slot) {
    if (slots[slot].load().use == Tuple::Use::unused) {
      slots[slot].store({Tuple::Use::normal, key, xid});
      heap.visibility.set(block, false);
      log_change(heap.backend, pinned.buffer());
      return Tid{block, slot};
    }
  }
  return std::nullopt;
}

// False if the slot has no row, or one that is already deleted.
template <class Config>
[[nodiscard]] bool delete_row(const Heap<Config>& heap, Tid tid, Xid xid) {
  const ScopedPin pinned = pin_block(heap.backend, tid.block);
  const ScopedContentLock lock(heap.backend, pinned.buffer(), LockMode::exclusive);
  auto& slot = pinned.page().slots.at(tid.slot);
  Tuple tuple = slot.load();
  if (!tuple.is_current()) {
    return false;
  }
  tuple.deleted_by = xid;
  slot.store(tuple);
  heap.visibility.set(tid.block, false);
  log_change(heap.backend, pinned.buffer());
  return true;
}

}  // namespace pinproof::impl
