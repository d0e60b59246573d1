#include "model/condition_variable.hpp"

#include <bit>

#include "model/waiting.hpp"

namespace pinproof::model {

ConditionVariable::ConditionVariable(World& world)
    : machine_(world.machine()),
      backends_(world.part<Backends>()),
      mutex_(machine_),
      queue_(machine_, "sleepers", 0),
      is_prepared_(machine_) {}

void ConditionVariable::prepare_to_sleep() {
  if (!is_prepared_.get()) {
    is_prepared_.set(true);
    machine_.summarize([&] { change_queue(self(), 0); });
  }
}

void ConditionVariable::sleep() {
  if (!is_prepared_.get()) {
    prepare_to_sleep();
    return;
  }
  machine_.repeat(false, [&](bool& /*nothing*/) {
    proc_wait_for_signal(machine_, backends_);
    return (change_queue(self(), 0) & self()) == 0;
  });
}

void ConditionVariable::cancel_sleep() {
  if (is_prepared_.get()) {
    is_prepared_.set(false);
    machine_.summarize([&] { change_queue(0, self()); });
  }
}

void ConditionVariable::broadcast() {
  for (ThreadSet rest = change_queue(0, ~ThreadSet{0}); rest != 0; rest &= rest - 1) {
    proc_send_signal(backends_, std::countr_zero(rest));
  }
}

ThreadSet ConditionVariable::change_queue(ThreadSet joining, ThreadSet leaving) {
  mutex_.acquire();
  const ThreadSet old = queue_.read();
  queue_.write((old | joining) & ~leaving);
  mutex_.release();
  return old;
}

}  // namespace pinproof::model
