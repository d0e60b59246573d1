// Contract: pinning a block of a paging pool in the buffer where it was last seen, without the mapping table.
// The caller holds no header lock, and has room for one more pin. It may hold content locks.
//
// On success the buffer is pinned and valid, and holds the block. On failure the backend's pins are as they
// were, and the caller falls back on read_buffer(): the block may well be in the pool, even in that buffer.
// A wrong guess may pin another block for a moment, but never a victim that has lost its page.
//
// Follows ReadRecentBuffer, and PinBuffer with skip_if_not_valid, in PostgreSQL master of April 2026.
#pragma once

#include <atomic>

#include "read_buffer.hpp"

namespace pinproof::impl {

// False, with the word unchanged, if the buffer has no valid page.
template <class Platform>
[[nodiscard]] bool add_reference_if_valid(BufferHeader<Platform>& header, std::uint32_t usage_limit) {
  const auto is_settled = [&](BufferState& seen) {
    if (!seen.has(BufferState::valid)) {
      return true;
    }
    if (seen.has(BufferState::locked)) [[unlikely]] {
      // The holder may be taking the page away, so the next round tests it again.
      seen = header.wait_until_unlocked();
      return false;
    }
    // Acquire: as in add_reference(). Relaxed on failure: the value is only the next guess.
    if (header.word.compare_exchange_strong(seen.bits, seen.pinned().used(usage_limit).bits,
                                            std::memory_order_acquire, std::memory_order_relaxed)) {
      return true;
    }
    Platform::reached("pin-retry");
    return false;
  };
  return Platform::call("add reference if valid", [&] {
    return Platform::retry_from([&] { return header.peek(); }, is_settled).has(BufferState::valid);
  });
}

template <Paged Config>
[[nodiscard]] bool pin_if_valid(const Backend<Config>& backend, BufferId buffer) {
  auto& header = backend.descriptor(buffer).header;
  // Acquire: pairs with the release in read_page().
  // audit(acquire): As in pin_tagged(), it is for a first pin that pin() took before the page was valid.
  const bool is_valid = backend.state.find(buffer) != nullptr
                            ? BufferState{header.word.load(std::memory_order_acquire)}.has(BufferState::valid)
                            : add_reference_if_valid(header, usage_limit_of(backend));
  if (!is_valid) {
    Config::Platform::reached("recent-not-valid");
    return false;
  }
  add_private_pin(backend, buffer);
  return true;
}

// Only a guess. It spares another block's buffer a pin, and the rise in its usage count.
template <Paged Config>
[[nodiscard]] bool seems_to_hold(const Backend<Config>& backend, BufferId buffer, BlockNumber block) {
  // Relaxed: see tag_hint.
  if (backend.descriptor(buffer).paging.tag_hint.load(std::memory_order_relaxed) != block) {
    Config::Platform::reached("recent-other-tag");
    return false;
  }
  return true;
}

// For a buffer that was just pinned, and whose tag therefore cannot change. Unpins it if it has another.
template <Paged Config>
[[nodiscard]] bool keep_if_it_holds(const Backend<Config>& backend, BufferId buffer, BlockNumber block) {
  if (backend.descriptor(buffer).tag.load() != block) [[unlikely]] {
    Config::Platform::reached("recent-tag-changed");
    unpin(backend, buffer);
    return false;
  }
  Config::Platform::reached("recent-hit");
  return true;
}

// `buffer` is any of the pool's, or no_buffer. On success the caller unpins it.
template <Paged Config>
[[nodiscard]] bool pin_recent_buffer(const Backend<Config>& backend, BufferId buffer, BlockNumber block) {
  return buffer != no_buffer && Config::Platform::call("pin recent buffer", [&] {
           return seems_to_hold(backend, buffer, block) && pin_if_valid(backend, buffer) &&
                  keep_if_it_holds(backend, buffer, block);
         });
}

// read_buffer(), trying `recent` first. Afterwards `recent` is the block's buffer, or no_buffer on an error.
template <Paged Config>
[[nodiscard]] PinResult read_recent_buffer(const Backend<Config>& backend, BufferId& recent,
                                           BlockNumber block) {
  if (pin_recent_buffer(backend, recent, block)) {
    return {recent, {}};
  }
  const PinResult result = read_buffer(backend, block);
  recent = result.buffer;
  return result;
}

}  // namespace pinproof::impl
