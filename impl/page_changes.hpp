// Contract: recording that a page has changed, and reading the LSN that says so. The caller pins the
// buffer, holds its content lock, and holds no header lock.
//
// Follows BufferGetLSNAtomic, MarkBufferDirty and MarkBufferDirtyHint in PostgreSQL 18.
#pragma once

#include <atomic>

#include "backend.hpp"

namespace pinproof::impl {

inline constexpr std::uint32_t dirty_flags = BufferState::dirty | BufferState::just_dirtied;

template <class Config>
[[nodiscard]] bool hints_move_lsn(const Backend<Config>& backend) {
  return backend.log.is_enabled() && backend.log.logs_hints();
}

// Never torn.
template <class Config>
[[nodiscard]] Lsn read_lsn(const Backend<Config>& backend, BufferId buffer) {
  backend.require_lock(buffer);
  return Config::Platform::call("read LSN", [&] {
    BufferDescriptor<Config>& descriptor = backend.descriptor(buffer);
    return Config::LsnForm::read(backend.pool.frames[buffer].lsn, descriptor.lsn_copy, descriptor.header,
                                 hints_move_lsn(backend));
  });
}

// Needs the exclusive lock. Dirties the page and logs the change. Returns the page's new LSN, or 0 if the
// relation is unlogged.
template <class Config>
Lsn log_change(const Backend<Config>& backend, BufferId buffer) {
  backend.require_exclusive_lock(buffer);
  return Config::Platform::call("log change", [&] {
    BufferDescriptor<Config>& descriptor = backend.descriptor(buffer);
    Config::Platform::call("mark dirty", [&] {
      // Relaxed: the content lock orders the page for whoever writes it out.
      descriptor.header.update(std::memory_order_relaxed, "dirty-retry",
                               [](BufferState state) { return state.with(dirty_flags); });
    });
    if (!backend.log.is_enabled()) {
      return Lsn{0};
    }
    const Lsn lsn = backend.log.log_change(buffer);
    Config::LsnForm::write(backend.pool.frames[buffer].lsn, descriptor.lsn_copy, lsn);
    return lsn;
  });
}

// The steps of mark_dirty_hint(), with the write of the LSN left to the caller.
template <class Config, class WriteLsn>
void mark_dirty_hint_with(const Backend<Config>& backend, BufferId buffer, WriteLsn write_lsn) {
  using Platform = typename Config::Platform;
  backend.require_lock(buffer);
  BufferHeader<Platform>& header = backend.descriptor(buffer).header;
  // Acquire: pairs with the release that unlocks the header below. A backend that leaves early because of
  // another's hint must see the LSN of that hint.
  if (Platform::call("check dirty", [&] {
        return BufferState{header.word.load(std::memory_order_acquire)}.has(dirty_flags);
      })) {
    return;
  }
  // A torn write of a page with a new checksum can be repaired only from a full image.
  const bool needs_image = hints_move_lsn(backend) && read_lsn(backend, buffer) <= backend.log.redo_pointer();
  const Lsn image = needs_image ? backend.log.log_image(buffer) : 0;

  HeaderLock lock(header);
  if (needs_image && !lock.state.has(BufferState::dirty)) {
    Platform::reached("hint-moves-lsn");
    write_lsn(image);
  } else if (needs_image) {
    Platform::reached("hint-loses-race");
  }
  lock.state = lock.state.with(dirty_flags);
}

// For a change that may be lost, made under a share lock. It can move the LSN.
template <class Config>
void mark_dirty_hint(const Backend<Config>& backend, BufferId buffer) {
  Config::Platform::call("mark hint", [&] {
    mark_dirty_hint_with(backend, buffer, [&](Lsn lsn) {
      Config::LsnForm::write(backend.pool.frames[buffer].lsn, backend.descriptor(buffer).lsn_copy, lsn);
    });
  });
}

}  // namespace pinproof::impl
