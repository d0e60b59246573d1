// Contract: three ways to store a page's LSN so that a reader under a share lock never sees it torn,
// though a hint writer with only a share lock may be moving it.
//
// write() needs the exclusive lock, or a share lock and the header lock. read() needs a content lock.
// Every access is relaxed: the content lock orders the page, and the LSN publishes nothing.
#pragma once

#include <atomic>
#include <cstdint>

#include "buffer_header.hpp"

namespace pinproof::impl {

using Lsn = std::uint64_t;

// The page header's layout up to PostgreSQL 18. By itself it can tear.
template <class Platform>
struct LsnHalves {
  [[nodiscard]] Lsn read() const {
    const Lsn upper = high.load(std::memory_order_relaxed);
    return upper << 32U | low.load(std::memory_order_relaxed);
  }

  void write(Lsn lsn) {
    high.store(static_cast<std::uint32_t>(lsn >> 32U), std::memory_order_relaxed);
    low.store(static_cast<std::uint32_t>(lsn), std::memory_order_relaxed);
  }

  typename Platform::template Atomic<std::uint32_t> high;
  typename Platform::template Atomic<std::uint32_t> low;
};

template <class Platform>
struct LsnWord {
  [[nodiscard]] Lsn read() const { return word.load(std::memory_order_relaxed); }
  void write(Lsn lsn) { word.store(lsn, std::memory_order_relaxed); }

  typename Platform::template Atomic<Lsn> word;
};

struct NoLsnCopy {};

// BufferGetLSNAtomic in PostgreSQL 18. For machines with no 64-bit atomics: it stalls the page's pinners.
template <class Platform>
struct HeaderLockedLsn {
  using OnPage = LsnHalves<Platform>;
  using InDescriptor = NoLsnCopy;

  static Lsn read(const OnPage& page, const InDescriptor& /*copy*/, BufferHeader<Platform>& header,
                  bool hints_move_lsn) {
    if (!hints_move_lsn) {
      return page.read();
    }
    const HeaderLock<Platform> lock(header);
    return page.read();
  }

  static void write(OnPage& page, InDescriptor& /*copy*/, Lsn lsn) { page.write(lsn); }
};

// One 64-bit load and one 64-bit store. The best choice wherever the page format allows it.
template <class Platform>
struct AtomicLsn {
  using OnPage = LsnWord<Platform>;
  using InDescriptor = NoLsnCopy;

  static Lsn read(const OnPage& page, const InDescriptor& /*copy*/, BufferHeader<Platform>& /*header*/,
                  bool /*hints_move_lsn*/) {
    return page.read();
  }

  static void write(OnPage& page, InDescriptor& /*copy*/, Lsn lsn) { page.write(lsn); }
};

// Lock-free reads for a page format that must keep its halves.
template <class Platform>
struct DescriptorLsn {
  using OnPage = LsnHalves<Platform>;
  using InDescriptor = LsnWord<Platform>;

  static Lsn read(const OnPage& /*page*/, const InDescriptor& copy, BufferHeader<Platform>& /*header*/,
                  bool /*hints_move_lsn*/) {
    return copy.read();
  }

  static void write(OnPage& page, InDescriptor& copy, Lsn lsn) {
    page.write(lsn);
    copy.write(lsn);
  }
};

}  // namespace pinproof::impl
