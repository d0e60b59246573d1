// LSN reads that can tear, built from the parts of impl/page_lsn.hpp and impl/page_changes.hpp.
#pragma once

#include "litmus/binding/lsn.hpp"

namespace pinproof::binding {

template <class World>
impl::Lsn read_lsn_unlocked(const Caller<World>& call) {
  call.data().require_lock(call.buffer());
  return require_whole<typename World::Platform>(call.world.data.frames[call.buffer()].lsn.read());
}

// The memory model has no accesses of mixed sizes, so a store to one half is a store of the word with the
// other half kept. The header lock keeps other writers out meanwhile.
template <class World>
void hint_writing_halves(const Caller<World>& call) {
  impl::mark_dirty_hint_with(call.data(), call.buffer(), [&](impl::Lsn lsn) {
    constexpr impl::Lsn low_half = 0xFFFF'FFFF;
    auto& on_page = call.world.data.frames[call.buffer()].lsn;
    on_page.write((lsn & ~low_half) | (on_page.read() & low_half));
    on_page.write(lsn);
  });
}

// False if the variant is not this protocol's.
template <class World>
bool bind_lsn_variant(Operations<World>& operations, std::string_view variant) {
  using Call = const Caller<World>&;
  if (variant == "unlocked-halves") {
    operations.bind("read_lsn", [](Call call) { return read_lsn_unlocked(call); });
  } else if (variant == "word-load-of-halves") {
    operations.bind("hint", [](Call call) { hint_writing_halves(call); });
  } else {
    return false;
  }
  return true;
}

}  // namespace pinproof::binding
