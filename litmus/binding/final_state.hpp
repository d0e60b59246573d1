// What must hold when a backend ends and when a scenario ends, and the values that a condition may name.
#pragma once

#include <algorithm>
#include <span>

#include "litmus/binding/world.hpp"
#include "scenario/observables.hpp"

namespace pinproof::binding {

template <class Platform>
void check_nothing_leaked(const PrivateState& backend) {
  const bool holds_content_lock = std::ranges::any_of(
      backend.data.held, [](const impl::Holding& holding) { return holding.lock != impl::LockMode::none; });
  Platform::require(backend.locked_header == impl::no_buffer && !holds_content_lock, "no-leaked-lock",
                    "the backend ends with a lock");
  Platform::require(backend.data.held_count + backend.heap.held_count + backend.index.held_count == 0,
                    "no-leaked-pin", "the backend ends with a pin");
}

template <class Config, class Holdings>
void check_pool(const impl::BufferPool<Config>& pool, std::span<PrivateState> backends,
                Holdings PrivateState::* holdings) {
  for (impl::BufferId buffer = 0; buffer < Config::buffers; ++buffer) {
    const impl::BufferState state = pool.descriptors[buffer].header.peek();
    const auto holders = std::ranges::count_if(
        backends, [&](PrivateState& backend) { return (backend.*holdings).find(buffer) != nullptr; });
    Config::Platform::require(
        state.refcount() == holders, "refcount-equals-holders",
        "at the end a refcount differs from the number of backends that pin the buffer");
    Config::Platform::require(!state.has(impl::BufferState::pin_count_waiter), "no-waiter-left",
                              "at the end a buffer still has its waiter flag");
  }
}

// Calls visit(entry, is_killed).
template <class World, class Visit>
void for_each_entry(const World& world, Visit visit) {
  for (const auto& frame : world.index.frames) {
    for (std::uint32_t offset = 0; offset < frame.page.count.load(); ++offset) {
      visit(frame.page.entries[offset].load(), frame.page.is_killed(offset));
    }
  }
}

// Only once every backend has stopped.
template <class World>
void check_final_state(const World& world, std::span<PrivateState> backends) {
  check_pool(world.data, backends, &PrivateState::data);
  check_pool(world.heap, backends, &PrivateState::heap);
  check_pool(world.index, backends, &PrivateState::index);
  for_each_entry(world, [&](impl::IndexEntry entry, bool is_killed) {
    const impl::Tuple tuple = world.heap.frames[0].page.slots[entry.tid.slot].load();
    World::Platform::require(!is_killed || tuple.is_dead_to_all(xid::running), "no-live-entry-killed",
                             "at the end an LP_DEAD entry points to a row that is not dead");
  });
}

template <class World>
std::int64_t observe(const World& world, const scenario::Observable& observable) {
  using enum scenario::Observable::Field;
  const auto& descriptor = world.data.descriptors.at(observable.buffer);
  const auto& frame = world.data.frames.at(observable.buffer);
  switch (observable.field) {
    case refcount:
      return descriptor.header.peek().refcount();
    case usage:
      return descriptor.header.peek().usage();
    case dirty:
      return descriptor.header.peek().has(impl::BufferState::dirty);
    case tag:
      return static_cast<std::int32_t>(descriptor.tag.load());
    case value:
      return frame.page.load();
    case lsn:
      return static_cast<std::int64_t>(frame.lsn.read());
    case all_visible:
      return world.visibility.is_all_visible(0);
    case entries:
    case killed_entries:
      break;
  }
  std::int64_t count = 0;
  for_each_entry(
      world, [&](impl::IndexEntry, bool is_killed) { count += observable.field == entries || is_killed; });
  return count;
}

}  // namespace pinproof::binding
