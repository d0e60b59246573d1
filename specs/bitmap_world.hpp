// The abstract state of the `bitmap` world. It has no lock and no condition variable.
#pragma once

namespace pinproof::specs {

struct SharedBitmap {
  int has_builder = 0;
  int iterator = 0;  // 0 until the bitmap is published
};

}  // namespace pinproof::specs
