// A small paging pool on the native Platform, over a store in memory.
#pragma once

#include <cerrno>
#include <thread>
#include <vector>

#include "impl/native_platform.hpp"
#include "impl/read_buffer.hpp"

namespace pinproof::test {

struct NoLog {
  static bool is_enabled() { return false; }
  static impl::Lsn log_change(impl::BufferId /*buffer*/) { return 0; }
  static int flush(impl::Lsn /*lsn*/) { return 0; }
};

template <class Stored>
struct VectorStore {
  int read(impl::BlockNumber block, Stored& page) const {
    page = pages.at(block);
    return fails_reads ? EIO : 0;
  }
  int write(impl::BlockNumber block, const Stored& page) {
    pages.at(block) = page;
    return 0;
  }

  std::vector<Stored> pages;
  bool fails_reads = false;
};

template <class PageType, std::size_t Buffers, std::size_t Blocks>
struct PagedPool {
  struct Config {
    using Platform = impl::NativePlatform;
    using Page = PageType;
    using LsnForm = impl::AtomicLsn<Platform>;
    using Log = NoLog;
    using Store = VectorStore<impl::StoredPage<decltype(std::declval<Page>().load())>>;
    static constexpr std::size_t buffers = Buffers;
    static constexpr std::size_t blocks = Blocks;
    static constexpr std::size_t backends = 4;
    static constexpr std::size_t pins_per_backend = 3;
    static constexpr std::size_t partitions = 2;
    static constexpr std::size_t ring_size = 1;
  };
  using State = typename impl::Backend<Config>::State;

  PagedPool() { store.pages.resize(Blocks); }

  impl::Backend<Config> backend(State& state) { return {pool, log, state, {store}}; }
  [[nodiscard]] impl::BufferState state_of(impl::BufferId buffer) const {
    return pool.descriptors.at(buffer).header.peek();
  }
  [[nodiscard]] std::uint32_t pin_count() const {
    std::uint32_t pins = 0;
    for (impl::BufferId buffer = 0; buffer < Buffers; ++buffer) {
      pins += state_of(buffer).refcount();
    }
    return pins;
  }

  impl::BufferPool<Config> pool;
  NoLog log;
  typename Config::Store store;
};

// Returns when body(0) to body(count - 1) have, each on a thread of its own.
template <class Body>
void run_backends(impl::BackendId count, Body body) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (impl::BackendId id = 0; id < count; ++id) {
    threads.emplace_back(body, id);
  }
}

}  // namespace pinproof::test
