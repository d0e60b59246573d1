#include "tests/oracle/tiny_library.hpp"

#include <fmt/format.h>

namespace pinproof::oracle {
namespace {

using Platform = checker::CheckedPlatform;

enum TinyOperation : std::uint8_t { statement, read_register };

struct PrivateRegisters {
  Registers registers;
  checker::ThreadId id;
};

std::memory_order memory_order_of(Mode mode) {
  constexpr std::array orders = {std::memory_order_relaxed, std::memory_order_relaxed,
                                 std::memory_order_acquire, std::memory_order_release,
                                 std::memory_order_acq_rel, std::memory_order_seq_cst};
  return orders.at(static_cast<std::size_t>(mode));
}

// How many instructions the first statement has.
std::size_t statement_length(std::span<const Instruction> code) {
  std::size_t length = 0;
  int depth = 0;
  do {
    const Op op = code[length++].op;
    depth += op == Op::begin_if || op == Op::begin_loop ? 1 : 0;
    depth -= op == Op::end_if || op == Op::end_loop ? 1 : 0;
  } while (depth > 0);
  return length;
}

// Threads with the same code make the same calls.
std::string script_of(const TinyProgram& tiny, std::span<const std::string> location_names) {
  std::string text = "PG random\n{}\n";
  for (std::size_t thread = 0; thread < tiny.threads.size(); ++thread) {
    const std::span<const Instruction> code = tiny.threads[thread];
    const auto first_alike = std::ranges::find(tiny.threads, tiny.threads[thread]) - tiny.threads.begin();
    text += fmt::format("P{} {{", thread);
    for (std::size_t start = 0; start < code.size(); start += statement_length(code.subspan(start))) {
      text += fmt::format(" statement({}, {});", first_alike, start);
    }
    for (const ObservedRegister& name : tiny.observed) {
      text += name.thread == static_cast<int>(thread)
                  ? fmt::format(" int r{0} = read_register({0});", name.index)
                  : "";
    }
    text += " }\n";
  }
  return text + fmt::format("locations [{};]\n", fmt::join(location_names, "; "));
}

}  // namespace

TinyLibrary::TinyLibrary(const TinyProgram& tiny) : tiny_(tiny) {
  const std::vector<std::string> names = tiny.outcome_names();
  const std::vector<std::string> location_names(names.end() - tiny.location_count, names.end());
  {
    const checker::Run set_up(memory);
    for (const std::string& name : location_names) {
      variables_.emplace_back().name(name);
    }
  }
  script_ = litmus::compile(script_of(tiny, location_names), "random.litmus", [&](const litmus::Preamble&) {
    const litmus::Parameter number{"number", 0, 1000};
    return litmus::Vocabulary{.operations = {{"statement", {number, number}},
                                             {"read_register", {number}, litmus::ResultType::int32}},
                              .observables = location_names};
  });
  program_.emplace(*script_.script, *this, checker::LibraryProgram::Options{});
}

std::string TinyLibrary::initial_private_state(checker::ThreadId thread) const {
  return checker::to_bytes(PrivateRegisters{{}, thread});
}

checker::Value TinyLibrary::run(const checker::Call& call, std::span<char> private_state) {
  Registers& registers = std::launder(reinterpret_cast<PrivateRegisters*>(private_state.data()))->registers;
  if (call.operation == read_register) {
    return static_cast<std::uint32_t>(registers.at(call.arguments[0]));
  }
  const auto rest = std::span(tiny_.threads.at(call.arguments[0])).subspan(call.arguments[1]);
  run_block(rest.first(statement_length(rest)), registers);
  return 0;
}

void TinyLibrary::finish(std::span<const std::string_view> /*private_states*/,
                         std::vector<checker::Value>& observed) {
  for (std::size_t index = 0; index < observed.size(); ++index) {
    const auto location = std::ranges::find(memory.locations, script_.script->locations()[index].name,
                                            &checker::Location::name);
    observed[index] = variables_.at(location - memory.locations.begin()).load();
  }
}

// Returns whether it breaks out of a loop.
bool TinyLibrary::run_block(std::span<const Instruction> code, Registers& registers) {
  for (std::size_t length = 0; !code.empty(); code = code.subspan(length)) {
    length = statement_length(code);
    const Instruction& first = code.front();
    const bool holds = (registers.at(first.target) == first.operand.in(registers)) == first.if_equal;
    if (first.op == Op::begin_loop) {
      Platform::retry([&] { return run_block(code.subspan(1, length - 2), registers); });
    } else if (first.op == Op::assert_that) {
      Platform::require(holds, "assert", "an assertion fails");
    } else if (first.op != Op::begin_if && first.op != Op::break_if) {
      run_simple(first, registers);
    } else if (holds && (first.op == Op::break_if || run_block(code.subspan(1, length - 2), registers))) {
      return true;
    }
  }
  return false;
}

void TinyLibrary::run_simple(const Instruction& instruction, Registers& registers) {
  Variable& variable = variables_.at(instruction.location);
  const auto operand = static_cast<std::uint32_t>(instruction.operand.in(registers));
  const std::memory_order order = memory_order_of(instruction.mode);
  const checker::Order access_order =
      instruction.mode == Mode::plain ? checker::Order::plain : checker::to_order(order);
  const auto set = [&](int index, std::uint32_t value) { registers.at(index) = static_cast<int>(value); };
  switch (instruction.op) {
    case Op::assign:
      return set(instruction.target, operand);
    case Op::load:
      return set(instruction.target, variable.read(access_order, std::source_location::current()));
    case Op::store:
      return variable.write(operand, access_order, std::source_location::current());
    case Op::exchange:
      return set(instruction.target, variable.exchange(operand, order));
    case Op::fetch_add:
      return set(instruction.target, variable.fetch_add(operand, order));
    case Op::fetch_or:
      return set(instruction.target, variable.fetch_or(operand, order));
    case Op::fence:
      return Platform::fence(order);
    case Op::futex_wait:
      return Platform::wait(variable, operand);
    case Op::futex_wake:
      return Platform::wake_all(variable);
    default:
      break;
  }
  auto expected = static_cast<std::uint32_t>(registers.at(instruction.expected));
  const std::memory_order on_failure = memory_order_of(instruction.failure_mode);
  const bool wrote = instruction.op == Op::weak_cas
                         ? variable.compare_exchange_weak(expected, operand, order, on_failure)
                         : variable.compare_exchange_strong(expected, operand, order, on_failure);
  set(instruction.expected, expected);
  set(instruction.target, wrote ? 1 : 0);
}

}  // namespace pinproof::oracle
