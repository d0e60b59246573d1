// Contract: the numbers that stand in for pointers in shared memory.
#pragma once

#include <cstdint>

namespace pinproof::impl {

using BufferId = std::uint32_t;
using BackendId = std::uint32_t;
using BlockNumber = std::uint32_t;

inline constexpr BufferId no_buffer = ~BufferId{0};
inline constexpr BlockNumber no_block = ~BlockNumber{0};

}  // namespace pinproof::impl
