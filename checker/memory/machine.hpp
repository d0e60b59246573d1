// RC11 as a machine of views. Each atomic location keeps its stores as a list of messages in
// modification order. A thread may read any message from its position onward, and may write into any
// gap after its position that no read-modify-write has closed. Under sc a list is one message.
#pragma once

#include "checker/memory/seq_cst.hpp"
#include "checker/memory/state.hpp"

namespace pinproof::checker {

// `index` picks a message of the location, and is 0 for a cell. A function that returns false has found
// that seq_cst order forbids the step, and leaves the state unusable.
class Machine {
 public:
  bool load(State& state, ThreadId thread, LocationId location, std::size_t index, Order order);
  // Writes directly after message `index`.
  bool store(State& state, ThreadId thread, LocationId location, std::size_t index, ValueId value,
             Order order);
  bool update(State& state, ThreadId thread, LocationId location, std::size_t index, ValueId value,
              Order order);
  static void fence(State& state, ThreadId thread, Order order);
  static void wake(State& state, ThreadId thread, LocationId location);

 private:
  struct Access {
    ThreadId thread;
    LocationId location;
    std::size_t index;
    Order order;
  };

  bool read(State& state, const Access& access);
  bool write(State& state, const Access& access, ValueId value, bool is_update);
  static void publish(State& state, const Access& access, Slot slot, Word* message_view);

  SeqCstOrder seq_cst_;
};

}  // namespace pinproof::checker
