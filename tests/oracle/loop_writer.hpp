// The shapes of loop that random programs use. Location 2 is the data that a lock guards.
#pragma once

#include "tests/oracle/program_writer.hpp"

namespace pinproof::oracle {

class LoopWriter : protected ProgramWriter {
 protected:
  explicit LoopWriter(std::uint32_t seed) : ProgramWriter(seed) {}

  void touch_data() {
    maybe_fence(15);
    if (data_is_plain_) {
      plain_access(chance(90) ? 2 : 1);
    } else {
      read_or_write(one_of({0, 1, 2, 2, 2}), 10);
    }
    maybe_fence(15);
  }

  void spin(int location, bool sleeps) {
    const int seen = new_register(50);
    const bool if_equal = chance(30);
    const Operand awaited{if_equal ? 1 + below(2) : 0};
    // A first try has an order of its own.
    const bool tries_first = chance(35);
    if (tries_first) {
      access(Op::load, location, seen);
      test(Op::begin_if, seen, !if_equal, awaited);
    }
    emit({.op = Op::begin_loop});
    maybe_fence(10);
    access(Op::load, location, seen);
    maybe_fence(10);
    test(Op::break_if, seen, if_equal, awaited);
    if (sleeps) {
      emit({.op = Op::futex_wait, .location = location, .operand = {0, seen}});
    }
    assign(seen, {0});
    emit({.op = Op::end_loop});
    if (tries_first) {
      emit({.op = Op::end_if});
    }
  }

  void retry(int location) {
    const int old = new_register(50);
    const int wrote = new_register(0);
    const int fence_percent = fences_are_full_ ? one_of({50, 100}) : one_of({0, 0, 50, 100});
    const int style = below(3);
    if (style == 0) {
      access(Op::load, location, old);
    }
    emit({.op = Op::begin_loop});
    if (style == 1) {
      access(Op::load, location, old);
    }
    maybe_fence(fence_percent);
    access(one_of({Op::strong_cas, Op::weak_cas}), location, wrote, {1, old}, old);
    maybe_fence(fence_percent);
    test(Op::break_if, wrote, true, {1});
    emit({.op = Op::end_loop});
  }

  void lock(int location) {
    const int old = new_register(0);
    const int wrote = new_register(0);
    const Op op = one_of({Op::exchange, Op::fetch_or, Op::strong_cas, Op::weak_cas});
    const bool is_cas = op == Op::strong_cas || op == Op::weak_cas;
    const bool sleeps = chance(25);
    emit({.op = Op::begin_loop});
    access(op, location, is_cas ? wrote : old, {1}, old);
    test(Op::break_if, is_cas ? wrote : old, true, {is_cas ? 1 : 0});
    if (sleeps) {
      emit({.op = Op::futex_wait, .location = location, .operand = {1}});
    } else if (chance(40)) {
      emit({.op = Op::begin_loop});
      access(Op::load, location, old);
      test(Op::break_if, old, true, {0});
      emit({.op = Op::end_loop});
    }
    assign(old, {0});
    emit({.op = Op::end_loop});
    touch_data();
    access(Op::store, location, 0, {0});
    if (sleeps && chance(85)) {
      emit({.op = Op::futex_wake, .location = location});
    }
  }

  void announce_and_lock(int old) {
    const int wrote = new_register(0);
    const auto change = [&](int from, int to, Mode mode) {
      test(Op::begin_if, old, true, {from});
      emit({.op = Op::strong_cas, .mode = mode, .target = wrote, .expected = old, .operand = {to}});
    };
    const auto take = [&] {
      change(0, 1, chance(85) ? Mode::acquire : Mode::relaxed);
      test(Op::break_if, wrote, true, {1});
      emit({.op = Op::end_if});
    };
    emit({.op = Op::begin_loop});
    emit({.op = Op::load, .target = old});
    take();
    change(1, 2, chance(85) ? Mode::relaxed : mode_for(Op::strong_cas));
    emit({.op = Op::end_if});
    if (chance(70)) {
      emit({.op = Op::futex_wait, .operand = {2}});
    }
    // A second try has an order of its own.
    if (chance(40)) {
      emit({.op = Op::load, .target = old});
      take();
      change(1, 2, Mode::relaxed);
      emit({.op = Op::end_if});
    }
    assign(old, {0});
    assign(wrote, {0});
    emit({.op = Op::end_loop});
  }

  // A retry loop, or one shaped like LWLockAcquire.
  void barrier_loop(int location) {
    if (chance(70)) {
      retry(location);
      return;
    }
    const int old = new_register(40);
    const int wrote = new_register(0);
    emit({.op = Op::begin_loop});
    maybe_fence(80);
    access(Op::strong_cas, location, wrote, {2, old}, old);
    maybe_fence(80);
    test(Op::break_if, wrote, true, {1});
    test(Op::begin_if, old, true, {1});
    emit({.op = Op::futex_wait, .location = location, .operand = {1}});
    assign(old, {0});
    emit({.op = Op::end_if});
    emit({.op = Op::end_loop});
    if (chance(70)) {
      emit({.op = Op::futex_wake, .location = location});
    }
  }

  void odd_loop(int location) {
    const int first = new_register(40);
    const int second = new_register(40);
    const int wrote = new_register(10);
    if (chance(40)) {
      access(Op::load, location, first);
    }
    emit({.op = Op::begin_loop});
    for (int left = 1 + below(3); left > 0; --left) {
      const int target = one_of({first, second});
      odd_access(location, target, first + second - target, wrote, left == 1);
    }
    emit({.op = Op::end_loop});
  }

  void odd_access(int location, int target, int other, int wrote, bool is_last) {
    const int touched = chance(85) ? location : 1 - location;
    const Op op = one_of({Op::load, Op::load, Op::load, Op::strong_cas, Op::weak_cas, Op::fetch_or});
    const bool is_cas = op == Op::strong_cas || op == Op::weak_cas;
    maybe_fence(15);
    const Operand operand = is_cas && chance(50) ? Operand{1, target} : Operand{below(3)};
    access(op, touched, is_cas ? wrote : target, operand, target);
    maybe_fence(15);
    if (is_cas) {
      test(Op::break_if, wrote, true, {1});
    }
    if (chance(is_cas ? 25 : 50) || (is_last && !is_cas)) {
      const bool if_equal = chance(50);
      test(Op::break_if, target, if_equal, chance(25) ? Operand{0, other} : Operand{below(if_equal ? 3 : 1)});
    }
    if (chance(25)) {
      assign(other, chance(50) ? Operand{0, target} : Operand{below(2)});
    }
    if (chance(5)) {
      test(Op::assert_that, target, false, {2});
    }
  }

  bool data_is_plain_ = false;
};

}  // namespace pinproof::oracle
