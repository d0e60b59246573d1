#include "tests/oracle/tiny_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

namespace pinproof::oracle {
namespace {

std::string location_name(int location) {
  return {std::string_view("xyzuvw").at(location)};
}

std::string spell(Mode mode) {
  constexpr std::array names = {"plain", "relaxed", "acquire", "release", "acq_rel", "seq_cst"};
  return std::string("memory_order_") + names.at(static_cast<std::size_t>(mode));
}

std::string spell(const Operand& operand) {
  return operand.base == no_register ? std::to_string(operand.constant)
                                     : fmt::format("r{} + {}", operand.base, operand.constant);
}

std::string_view pattern_of(const Instruction& instruction) {
  const bool is_plain = instruction.mode == Mode::plain;
  switch (instruction.op) {
    case Op::assign:
      return "{r} = {v};";
    case Op::load:
      return is_plain ? "{r} = *{x};" : "{r} = atomic_load_explicit({x}, {m});";
    case Op::store:
      return is_plain ? "*{x} = {v};" : "atomic_store_explicit({x}, {v}, {m});";
    case Op::exchange:
      return "{r} = atomic_exchange_explicit({x}, {v}, {m});";
    case Op::fetch_add:
      return "{r} = atomic_fetch_add_explicit({x}, {v}, {m});";
    case Op::fetch_or:
      return "{r} = atomic_fetch_or_explicit({x}, {v}, {m});";
    case Op::strong_cas:
      return "{r} = atomic_compare_exchange_strong_explicit({x}, &r{e}, {v}, {m}, {f});";
    case Op::weak_cas:
      return "{r} = atomic_compare_exchange_weak_explicit({x}, &r{e}, {v}, {m}, {f});";
    case Op::fence:
      return "atomic_thread_fence({m});";
    case Op::futex_wait:
      return "futex_wait({x}, {v});";
    case Op::futex_wake:
      return "futex_wake({x});";
    case Op::begin_if:
      return "if ({r} {is} {v}) {{";
    case Op::break_if:
      return "if ({r} {is} {v}) break;";
    case Op::assert_that:
      return "assert({r} {is} {v});";
    case Op::begin_loop:
      return "for (;;) {{";
    case Op::end_if:
    case Op::end_loop:
      break;
  }
  return "}}";
}

std::string spell(const Code& code) {
  std::string text = "  int r0 = 0";
  for (int index = 1; index < register_count; ++index) {
    text += fmt::format(", r{} = 0", index);
  }
  text += ";\n";
  std::size_t indent = 2;
  for (const Instruction& step : code) {
    indent -= step.op == Op::end_if || step.op == Op::end_loop ? 2 : 0;
    text += std::string(indent, ' ');
    text += fmt::format(fmt::runtime(pattern_of(step)), fmt::arg("r", fmt::format("r{}", step.target)),
                        fmt::arg("x", location_name(step.location)), fmt::arg("v", spell(step.operand)),
                        fmt::arg("m", spell(step.mode)), fmt::arg("f", spell(step.failure_mode)),
                        fmt::arg("e", step.expected), fmt::arg("is", step.if_equal ? "==" : "!="));
    text += '\n';
    indent += step.op == Op::begin_if || step.op == Op::begin_loop ? 2 : 0;
  }
  return text;
}

}  // namespace

bool TinyProgram::uses(Op op) const {
  return std::ranges::any_of(
      threads, [op](const Code& code) { return std::ranges::count(code, op, &Instruction::op) > 0; });
}

std::vector<std::string> TinyProgram::outcome_names() const {
  std::vector<std::string> names;
  names.reserve(observed.size() + location_count);
  for (const ObservedRegister& name : observed) {
    names.push_back(fmt::format("{}:r{}", name.thread, name.index));
  }
  for (int location = 0; location < location_count; ++location) {
    names.push_back(location_name(location));
  }
  return names;
}

std::string TinyProgram::to_litmus() const {
  std::string parameters;
  for (int location = 0; location < location_count; ++location) {
    parameters += fmt::format("{}atomic_int* {}", location == 0 ? "" : ", ", location_name(location));
  }
  std::string text = "C random\n{}\n";
  for (std::size_t thread = 0; thread < threads.size(); ++thread) {
    text += fmt::format("P{} ({}) {{\n{}}}\n", thread, parameters, spell(threads[thread]));
  }
  text += "locations [";
  for (const std::string& name : outcome_names()) {
    text += name + "; ";
  }
  return text + "]\n";
}

}  // namespace pinproof::oracle
