// Contract: the shared memory of a pool of buffers, which holds no pointers.
//
// A Config names:
//   Platform                 see native_platform.hpp
//   Page                     what a buffer holds
//   LsnForm                  one of page_lsn.hpp
//   Log                      see backend.hpp
//   buffers, backends        the pool's capacities
//   pins_per_backend         how many different buffers one backend may pin at once
#pragma once

#include <array>
#include <cstdint>

#include "buffer_header.hpp"
#include "latch.hpp"
#include "page_lsn.hpp"
#include "rw_lock.hpp"

namespace pinproof::impl {

using BufferId = std::uint32_t;
using BackendId = std::uint32_t;
using BlockNumber = std::uint32_t;

inline constexpr BufferId no_buffer = ~BufferId{0};
inline constexpr BlockNumber no_block = ~BlockNumber{0};

// A cache line each, so that one hot buffer does not slow its neighbours.
template <class Config>
struct alignas(64) BufferDescriptor {
  using Platform = typename Config::Platform;

  BufferHeader<Platform> header;
  RwLock<Platform> content_lock;
  // Read under a pin or the header lock. Written under the header lock at refcount 0.
  typename Platform::template Plain<BlockNumber> tag;
  // Under the header lock. It means something while the state has pin_count_waiter.
  typename Platform::template Plain<BackendId> cleanup_waiter;
  [[no_unique_address]] typename Config::LsnForm::InDescriptor lsn_copy;
};

template <class Config>
struct Frame {
  typename Config::LsnForm::OnPage lsn;
  typename Config::Page page;
};

template <class Config>
struct BufferPool {
  static_assert(Config::backends < BufferState::refcount_mask, "every backend's pin must fit the refcount");

  // Buffer n starts valid, clean and unpinned, holding block n.
  explicit BufferPool(Lsn first_lsn = 0) {
    for (BufferId buffer = 0; buffer < Config::buffers; ++buffer) {
      descriptors[buffer].tag.store(buffer);
      // Relaxed: whatever starts the backends publishes the pool.
      descriptors[buffer].header.word.store(BufferState::valid | BufferState::tag_valid,
                                            std::memory_order_relaxed);
      Config::LsnForm::write(frames[buffer].lsn, descriptors[buffer].lsn_copy, first_lsn);
    }
  }

  std::array<BufferDescriptor<Config>, Config::buffers> descriptors;
  std::array<Latch<typename Config::Platform>, Config::backends> latches;
  std::array<Frame<Config>, Config::buffers> frames;
};

}  // namespace pinproof::impl
