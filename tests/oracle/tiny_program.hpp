// The oracle's programs. They share nothing with the litmus interpreter, and reach it only as text.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace pinproof::oracle {

enum class Mode : std::uint8_t { plain, relaxed, acquire, release, acq_rel, seq_cst };

inline constexpr int register_count = 12;
inline constexpr int no_register = -1;
using Registers = std::array<int, register_count>;

// A constant, or a register plus a constant.
struct Operand {
  int constant = 0;
  int base = no_register;

  [[nodiscard]] int in(const Registers& registers) const {
    return constant + (base == no_register ? 0 : registers.at(base));
  }

  bool operator==(const Operand&) const = default;
};

enum class Op : std::uint8_t {
  assign,      // target = operand
  load,        // target = location
  store,       // location = operand
  exchange,    // target = the old value
  fetch_add,   // likewise
  fetch_or,    // likewise
  strong_cas,  // from register `expected`, which gets the value read, to operand; target = whether it wrote
  weak_cas,
  fence,
  futex_wait,  // while location holds operand
  futex_wake,
  begin_if,  // these three test whether (target == operand) == if_equal
  break_if,
  assert_that,
  end_if,
  begin_loop,  // for ever, until a break_if
  end_loop,
};

struct Instruction {
  Op op = Op::fence;
  int location = 0;
  Mode mode = Mode::relaxed;
  Mode failure_mode = Mode::relaxed;
  int target = 0;
  int expected = 0;
  Operand operand;
  bool if_equal = true;

  bool operator==(const Instruction&) const = default;
};

using Code = std::vector<Instruction>;

struct ObservedRegister {
  int thread = 0;
  int index = 0;
};

// Locations and registers start at 0. An outcome lists `observed`, then every location's last value.
struct TinyProgram {
  int location_count = 0;
  std::vector<Code> threads;
  std::vector<ObservedRegister> observed;

  [[nodiscard]] bool uses(Op op) const;
  [[nodiscard]] std::vector<std::string> outcome_names() const;
  [[nodiscard]] std::string to_litmus() const;
};

}  // namespace pinproof::oracle
