// Contract: which buffer holds which block. A block has at most one buffer, and a buffer's tag changes only
// under the exclusive lock of that tag's partition.
//
// Hold one partition at a time. Under it, take no lock but a header lock. The chains run through the
// descriptors, so the table is never full.
//
// Follows buf_table.c in PostgreSQL 18.
#pragma once

#include <atomic>

#include "backend.hpp"

namespace pinproof::impl {

// Holds the partition of one block for a scope.
template <Paged Config>
class LockedMapping {
 public:
  LockedMapping(BufferPool<Config>& pool, BlockNumber block, LockMode mode)
      : pool_(pool),
        block_(block),
        bucket_(bucket_of(block)),
        lock_(pool.paging.partitions[bucket_ % Config::partitions].lock, mode, names) {}

  [[nodiscard]] BufferId find() const {
    return Platform::call("look block up", [&] {
      BufferId buffer = first().load();
      while (buffer != no_buffer && pool_.descriptors[buffer].tag.load() != block_) {
        buffer = next(buffer).load();
      }
      return buffer;
    });
  }

  // Needs the exclusive lock, and an untagged buffer that only the caller pins.
  void insert(BufferId buffer) {
    Platform::call("tag buffer", [&] {
      next(buffer).store(first().load());
      first().store(buffer);
      HeaderLock header(pool_.descriptors[buffer].header);
      Platform::require(header.state.refcount() == 1 && !header.state.has(BufferState::tag_valid),
                        "victim-has-one-pinner", "a victim is pinned by another backend as it gets its tag");
      set_tag(buffer, block_);
      header.state = header.state.with(BufferState::tag_valid).used(1);
    });
  }

  // Needs the exclusive lock. Empties the block's buffer if `is_free` accepts its state, and says whether.
  template <class Predicate>
  bool erase_if(BufferId buffer, Predicate is_free) {
    return Platform::call("invalidate buffer", [&] {
      auto* link = &first();
      for (BufferId linked = link->load(); linked != buffer; linked = link->load()) {
        link = &next(linked);
      }
      HeaderLock header(pool_.descriptors[buffer].header);
      if (!is_free(header.state)) {
        return false;
      }
      // Under the header lock, since an unpinned buffer may join another chain as soon as that is released.
      link->store(next(buffer).load());
      set_tag(buffer, no_block);
      header.state = header.state.emptied();
      return true;
    });
  }

 private:
  using Platform = typename Config::Platform;

  static constexpr LockNames names{"share-lock partition", "exclusive-lock partition", "unlock partition",
                                   "partition-wait"};

  // Consecutive blocks never collide, and the multiple spreads those that are a table's length apart.
  static constexpr std::size_t bucket_of(BlockNumber block) {
    constexpr std::size_t buckets = PoolPaging<Config>::bucket_count;
    return (block + block / buckets * 0x9E37'79B1U) % buckets;
  }

  [[nodiscard]] auto& first() const { return pool_.paging.buckets[bucket_].first; }
  [[nodiscard]] auto& next(BufferId buffer) const { return pool_.descriptors[buffer].paging.next_in_bucket; }

  void set_tag(BufferId buffer, BlockNumber block) {
    pool_.descriptors[buffer].tag.store(block);
    // Relaxed: see tag_hint.
    pool_.descriptors[buffer].paging.tag_hint.store(block, std::memory_order_relaxed);
  }

  BufferPool<Config>& pool_;
  BlockNumber block_;
  std::size_t bucket_;
  ScopedLock<Platform> lock_;
};

}  // namespace pinproof::impl
