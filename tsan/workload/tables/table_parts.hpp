// impl/'s types and shared state for one table.
#pragma once

#include "impl/tree.hpp"
#include "tsan/workload/table.hpp"

namespace pinproof::stress {

template <template <class> class Form, std::size_t HeapCapacity, std::size_t HeapBlocks,
          std::size_t TreeCapacity>
struct TableLayout {
  template <class PageType, std::size_t Blocks>
  struct Config {
    using Platform = StressPlatform;
    using Page = PageType;
    using LsnForm = Form<Platform>;
    using Log = Storage;
    using Store = Storage;
    static constexpr std::size_t buffers = largest_pool;
    static constexpr std::size_t blocks = Blocks;
    static constexpr std::size_t backends = most_backends;
    static constexpr std::size_t pins_per_backend = 4;
    static constexpr std::size_t partitions = 4;
    static constexpr std::size_t ring_size = 2;
  };

  using Heap = Config<impl::HeapPage<StressPlatform, HeapCapacity>, HeapBlocks>;
  using Index = Config<impl::TreePage<StressPlatform, TreeCapacity>, most_blocks>;
};

// The heap has fewer slots than the ledger has places, so TIDs are soon reused.
template <template <class> class Form>
using SmallLayout = TableLayout<Form, 4, 72, 4>;

template <class Layout>
struct TableParts {
  explicit TableParts(const TableSetup& setup)
      : shape(setup.shape),
        journal(setup.journal),
        heap_file(setup.heap_path),
        index_file(setup.index_path),
        heap_extent(heap_file.block_count()),
        tree(index_file.block_count()) {
    heap_pool->paging.size = setup.buffers;
    index_pool->paging.size = setup.buffers;
    tree->most_entries = shape.most_entries;
  }

  const Shape& shape;
  Journal& journal;
  impl::FileStore heap_file;
  impl::FileStore index_file;
  Shared<impl::BufferPool<typename Layout::Heap>> heap_pool;
  Shared<impl::BufferPool<typename Layout::Index>> index_pool;
  Shared<typename impl::Heap<typename Layout::Heap>::Map> visibility;
  Shared<impl::Extent<StressPlatform>> heap_extent;
  Shared<impl::TreeState<StressPlatform>> tree;
};

// One backend's private state for one pool.
template <class Config>
struct PoolUser {
  PoolUser(impl::BufferPool<Config>& its_pool, const Shape& shape, Journal& journal, Relation relation,
           const impl::FileStore& file, impl::BackendId backend, std::uint64_t seed)
      : pool(its_pool),
        storage(
            shape, journal, relation, file,
            [&its_pool](impl::BufferId buffer) { return its_pool.descriptors[buffer].tag.load(); }, seed),
        pins{backend} {}

  impl::Backend<Config> backend(bool uses_ring = false) {
    return {pool, storage, pins, {storage, uses_ring ? &ring : nullptr}};
  }

  impl::BufferPool<Config>& pool;
  Storage storage;
  typename impl::Backend<Config>::State pins;
  impl::Ring<Config::ring_size> ring;
};

}  // namespace pinproof::stress
