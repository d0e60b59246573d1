// SplitMix64. Its state is one word, so ThreadSanitizer has little to watch.
#pragma once

#include <cstdint>

namespace pinproof::stress {

class Random {
 public:
  constexpr explicit Random(std::uint64_t seed = 0) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E37'79B9'7F4A'7C15;
    bits = (bits ^ bits >> 30U) * 0xBF58'476D'1CE4'E5B9;
    bits = (bits ^ bits >> 27U) * 0x94D0'49BB'1331'11EB;
    return bits ^ bits >> 31U;
  }

  std::uint32_t below(std::uint32_t limit) { return static_cast<std::uint32_t>(next() % limit); }
  bool one_in(std::uint32_t count) { return below(count) == 0; }

 private:
  std::uint64_t state_;
};

}  // namespace pinproof::stress
