// What the models need from Relacy. Its headers take over `new`, `assert`, `free` and more, so only
// relacy_adapter.cpp includes them. Relacy keeps its context in a global: one simulation at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "checker/program.hpp"

namespace pinproof::model {

using checker::Order;
using Word = std::uint64_t;
using LocationId = std::size_t;

inline constexpr std::size_t max_locations = 128;
// Relacy takes the thread count as a template argument, so each count adds to the build.
inline constexpr int max_threads = 6;

namespace relacy {

enum class Scheduler : std::uint8_t {
  full,           // rl::sched_full
  context_bound,  // rl::sched_bound
  directed,       // the client makes every choice
};

class Client {
 public:
  Client() = default;
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  virtual ~Client() = default;

  // Asked before each iteration. True ends the simulation.
  [[nodiscard]] virtual bool should_stop() const = 0;
  virtual void begin_iteration() = 0;
  // Runs on a fiber with a 64 KiB stack, and is preempted only in offer_switch() and park().
  virtual void run_thread(int thread) = 0;

  // For the directed scheduler, which starts each iteration with thread 0.
  [[nodiscard]] virtual int chosen_thread() const = 0;
  virtual bool has_next_iteration() = 0;
};

// Returns whether the scheduler ran out of iterations before the client stopped it.
bool simulate(Client& client, int threads, Scheduler scheduler, int preemption_bound);

void offer_switch();
// Neither of these orders memory. Some other thread must be left to run.
void park();
void unpark(int thread);

// Call from begin_iteration(). The atomic lasts for that iteration.
void create_atomic(LocationId location, Word initial);
Word load(LocationId location, Order order);
// A load that Relacy may not answer with an older store.
Word load_newest(LocationId location, Order order);
void store(LocationId location, Word value, Order order);
Word exchange(LocationId location, Word value, Order order);
bool compare_exchange(LocationId location, Word& expected, Word desired, Order order);
void fence(Order order);

// Pass a plain access to Relacy's race detector, and return whether it races with an earlier one.
bool read_races(LocationId location);
bool write_races(LocationId location);

}  // namespace relacy
}  // namespace pinproof::model
