// The operations of the `vacuum` protocol: content and cleanup locks, scans, inserts and VACUUM.
#pragma once

#include "impl/leaf_insert.hpp"
#include "litmus/binding/caller.hpp"

namespace pinproof::binding {

template <class World>
void start_scan(const Caller<World>& call) {
  static_assert(static_cast<int>(impl::ScanKind::index_only) ==
                    static_cast<int>(scenario::ScanKind::index_only) &&
                static_cast<int>(impl::ScanKind::non_mvcc) == static_cast<int>(scenario::ScanKind::non_mvcc));
  World::Platform::require(!call.me.scan.is_on_leaf(), "scan-is-in-order",
                           "a scan begins before the last released its leaf");
  call.me.scan =
      impl::begin_scan(call.index(), 0, static_cast<impl::ScanKind>(call.argument(0)), xid::running);
  call.me.has_begun_scan = 1;
}

template <class World>
impl::Key fetch_and_check_row(const Caller<World>& call) {
  auto& scan = call.scan();
  if (!scan.has_item()) {
    return 0;
  }
  const impl::IndexEntry entry = scan.leaf.items[scan.leaf.fetched].entry;
  const std::optional<impl::Key> key = impl::fetch_row(call.heap(), scan, xid::running);
  if (!key) {
    return 0;
  }
  World::Platform::require(*key == entry.key, "row-matches-entry",
                           "the scan returns another row that has its entry's TID");
  const scenario::Settings& settings = call.world.settings;
  const auto slot = static_cast<int>(entry.tid.slot);
  const bool started_live = slot < settings.row_count() && settings.rows[slot] == scenario::Row::live &&
                            *key == scenario::Settings::key_of_row(slot);
  World::Platform::require(scan.kind == impl::ScanKind::non_mvcc || started_live, "no-dead-row-returned",
                           "the scan returns a row that its snapshot cannot see");
  return *key;
}

template <class World>
void bind_page_locks(Operations<World>& operations) {
  using Call = const Caller<World>&;

  operations.bind("lock_shared",
                  [](Call call) { impl::lock_content(call.data(), call.buffer(), impl::LockMode::shared); });
  operations.bind("lock_exclusive", [](Call call) {
    impl::lock_content(call.data(), call.buffer(), impl::LockMode::exclusive);
  });
  operations.bind("unlock", [](Call call) { impl::unlock_content(call.data(), call.buffer()); });
  operations.bind("read", [](Call call) { return call.data().page(call.buffer()).load(); });
  operations.bind("write", [](Call call) {
    call.data().require_exclusive_lock(call.buffer());
    call.data().page(call.buffer()).store(call.argument(1));
  });
  operations.bind("lock_for_cleanup",
                  [](Call call) { return impl::lock_for_cleanup(call.data(), call.buffer()); });
  operations.bind("try_lock_for_cleanup",
                  [](Call call) { return impl::try_lock_for_cleanup(call.data(), call.buffer()); });
  operations.bind("set_latch", [](Call call) { call.world.data.latches.at(call.argument(0)).set(); });
}

template <class World>
void bind_vacuum(Operations<World>& operations) {
  using Call = const Caller<World>&;

  bind_page_locks(operations);

  operations.bind("begin_scan", [](Call call) { start_scan(call); });
  operations.bind("read_leaf", [](Call call) {
    const std::optional<std::uint32_t> count = impl::read_leaf(call.index(), call.scan());
    return count ? static_cast<int>(*count) : -1;
  });
  operations.bind("fetch_row", [](Call call) { return fetch_and_check_row(call); });
  operations.bind("release_leaf", [](Call call) { impl::release_leaf(call.index(), call.scan()); });

  operations.bind("insert_row", [](Call call) {
    const std::optional<impl::Tid> tid = impl::insert_row(call.heap(), 0, call.argument(0), xid::running);
    return tid ? static_cast<int>(tid->slot) : -1;
  });
  operations.bind("insert_entry", [](Call call) {
    return impl::insert_entry(call.index(), 0,
                              {call.argument(0), {0, static_cast<std::uint32_t>(call.argument(1))}});
  });
  operations.bind("delete_row", [](Call call) {
    return impl::delete_row(call.heap(), {0, static_cast<std::uint32_t>(call.argument(0))}, xid::running);
  });

  operations.bind("prune_heap", [](Call call) {
    call.me.dead_tids = {};
    return impl::prune_heap_page(call.heap(), 0, xid::running, call.me.dead_tids);
  });
  operations.bind("vacuum_leaf", [](Call call) {
    const std::optional<std::uint32_t> removed =
        impl::vacuum_leaf(call.index(), call.argument(0), call.me.dead_tids);
    World::Platform::require(removed.has_value(), "one-vacuum-at-a-time",
                             "two backends wait to clean up one leaf");
    return *removed;
  });
  operations.bind("reap_heap", [](Call call) {
    const std::uint32_t freed = impl::reap_heap_page(call.heap(), 0, xid::running, call.me.dead_tids);
    call.me.dead_tids = {};
    return freed;
  });
}

}  // namespace pinproof::binding
