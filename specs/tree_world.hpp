// The abstract state of the `tree` world: a set of keys, with no pages. Bit k of a mask stands for key k.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "specs/protocol.hpp"

namespace pinproof::specs {

struct KeySet {
  static KeySet initial(const scenario::TreeSettings& settings) {
    KeySet set;
    for (const int key : settings.keys) {
      set.keys |= 1 << key;
    }
    return set;
  }

  int keys = 0;
  std::array<std::uint8_t, scenario::max_backends> cursor_keys{};  // 0 where no cursor holds a key
};

inline const litmus::Parameter key_mask{"set of keys", 0, (2 << scenario::TreeSettings::max_key) - 1};

// A scan looks for each wanted key in ascending order, one step each. So it finds every key that is there
// throughout, and none that never is.
inline Progress scan_for(Turn& turn, unsigned wanted) {
  for (int done = 0; done < turn.me.phase; ++done) {
    wanted &= wanted - 1;
  }
  const unsigned lowest = wanted & -wanted;
  turn.me.carried |= turn.part<KeySet>().keys & static_cast<int>(lowest);
  return wanted == lowest ? returns(turn.me.carried) : continues;
}

}  // namespace pinproof::specs
