#include "tsan/workload/table.hpp"

namespace pinproof::stress {

void note_error(const impl::PoolError& error) {
  using Cause = impl::PoolError::Cause;
  switch (error.cause) {
    case Cause::all_buffers_pinned:
      StressPlatform::reached("error-all-buffers-pinned");
      nap(std::chrono::microseconds(20) * job().backends);
      break;
    case Cause::read_failed:
      StressPlatform::reached("error-read-failed");
      break;
    case Cause::write_failed:
      StressPlatform::reached("error-write-failed");
      break;
    case Cause::log_flush_failed:
      StressPlatform::reached("error-log-flush-failed");
      break;
    default:
      fail(checker::Verdict::error, "", error.message());
  }
  delay();
}

}  // namespace pinproof::stress
