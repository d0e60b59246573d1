#include "specs/protocol.hpp"

namespace pinproof::specs {

Protocol mark_restore_protocol() {
  return {.name = "mark-restore"};
}

}  // namespace pinproof::specs
