// Ways to break the VACUUM interlock, built from the parts of impl/leaf_scan.hpp and impl/pin.hpp.
#pragma once

#include "litmus/binding/vacuum.hpp"

namespace pinproof::binding {

template <class World>
void start_scan_dropping_pin(const Caller<World>& call, impl::ScanKind dropping_kind) {
  start_scan(call);
  call.me.scan.drops_pin |= call.me.scan.kind == dropping_kind ? 1 : 0;
}

template <class World>
void unpin_without_wakeup(const Caller<World>& call) {
  if (impl::drop_private_pin(call.data(), call.buffer()) && impl::drop_shared_pin(call.header())) {
    impl::take_cleanup_waiter(call.descriptor());
  }
}

// False if the variant is not this protocol's.
template <class World>
bool bind_vacuum_variant(Operations<World>& operations, std::string_view variant) {
  using Call = const Caller<World>&;
  if (variant == "index-only-drops-pin") {
    operations.bind("begin_scan",
                    [](Call call) { start_scan_dropping_pin(call, impl::ScanKind::index_only); });
  } else if (variant == "non-mvcc-drops-pin") {
    operations.bind("begin_scan", [](Call call) { start_scan_dropping_pin(call, impl::ScanKind::non_mvcc); });
  } else if (variant == "no-wakeup") {
    operations.bind("unpin", [](Call call) { unpin_without_wakeup(call); });
  } else {
    return false;
  }
  return true;
}

}  // namespace pinproof::binding
