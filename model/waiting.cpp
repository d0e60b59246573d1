#include "model/waiting.hpp"

namespace pinproof::model {
namespace {

// The lock word counts sharers below the exclusive bit.
constexpr Word lw_shared = 1;
constexpr Word lw_exclusive = 1U << 24;
constexpr Until not_exclusive{.mask = lw_exclusive, .value = 0};
constexpr Until not_held{.mask = ~Word{0}, .value = 0};

constexpr Word raised = 1;
constexpr Until is_raised{.mask = raised, .value = raised};

Word weight_of(LockMode mode) {
  return mode == LockMode::exclusive ? lw_exclusive : lw_shared;
}

struct Events {
  explicit Events(World& world) {
    for (int event = 0; event < scenario::max_events; ++event) {
      flags.emplace_back(world.machine(), 0);
    }
  }

  Atomic& operator[](std::int64_t event) { return flags[static_cast<std::size_t>(event)]; }

  std::deque<Atomic> flags;
};

}  // namespace

void require_lockable(Buffer& buffer) {
  buffer.require_pin();
  buffer.machine.require(buffer.held_lock.get() == LockMode::none, "lock-is-not-held",
                         "the backend already holds this content lock");
}

void lock_buffer(Buffer& buffer, LockMode mode) {
  buffer.machine.summarize([&] {
    require_lockable(buffer);
    buffer.content_lock.add_when(mode == LockMode::exclusive ? not_held : not_exclusive, weight_of(mode));
    buffer.held_lock.set(mode);
  });
}

bool conditional_lock_buffer(Buffer& buffer) {
  return buffer.machine.summarize([&] {
    require_lockable(buffer);
    Word expected = 0;
    if (!buffer.content_lock.compare_exchange(expected, lw_exclusive)) {
      return false;
    }
    buffer.held_lock.set(LockMode::exclusive);
    return true;
  });
}

void unlock_buffer(Buffer& buffer) {
  buffer.machine.summarize([&] {
    buffer.require_content_lock();
    // Only a conditional cleanup lock could tell that the release came later, and the pin that this
    // backend still holds makes that fail too.
    buffer.join_next_step_on_table();
    buffer.content_lock.fetch_sub(weight_of(buffer.held_lock.get()));
    buffer.held_lock.set(LockMode::none);
  });
}

void proc_send_signal(Backends& backends, int backend) {
  backends.latches[static_cast<std::size_t>(backend)].fetch_or(raised);
}

void proc_wait_for_signal(Machine& machine, Backends& backends) {
  backends.latches[static_cast<std::size_t>(machine.current_thread())].add_when(is_raised, Word{0} - raised);
}

// Events are no part of PostgreSQL. A full barrier in them could hide a protocol's missing one.
void define_event_operations(World& world) {
  Events& events = world.part<Events>();
  world.define_operation("signal", [&events](Arguments event) { events[event[0]].release_or(raised); });
  world.define_operation(
      "await", [&events](Arguments event) { events[event[0]].read_when(is_raised, Order::acquire); });
}

}  // namespace pinproof::model
