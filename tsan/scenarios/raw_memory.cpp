// A C file's locations. Each action becomes one real access of the same width and order.
#include <linux/futex.h>

#include <atomic>
#include <climits>
#include <stdexcept>

#include "tsan/runner/platform.hpp"
#include "tsan/scenarios/real_world.hpp"

namespace pinproof::stress {
namespace {

using checker::Action;
using checker::ActionKind;

// A load cannot release and a store cannot acquire, whatever the file says.
std::memory_order native_order(checker::Order order, bool reads, bool writes) {
  if (order == checker::Order::seq_cst) {
    return std::memory_order_seq_cst;
  }
  const bool releases = writes && checker::releases(order);
  if (reads && checker::acquires(order)) {
    return releases ? std::memory_order_acq_rel : std::memory_order_acquire;
  }
  return releases ? std::memory_order_release : std::memory_order_relaxed;
}

template <class T>
T apply_update(std::atomic_ref<T> word, const Action& action) {
  const auto operand = static_cast<T>(action.operand);
  const std::memory_order order = native_order(action.order, true, true);
  switch (action.update) {
    case checker::Update::add:
      return word.fetch_add(operand, order);
    case checker::Update::subtract:
      return word.fetch_sub(operand, order);
    case checker::Update::bit_and:
      return word.fetch_and(operand, order);
    case checker::Update::bit_or:
      return word.fetch_or(operand, order);
    case checker::Update::bit_xor:
      return word.fetch_xor(operand, order);
    case checker::Update::exchange:
      break;
  }
  return word.exchange(operand, order);
}

template <class T>
checker::Reply access_word(T& plain, const Action& action) {
  const std::atomic_ref<T> word(plain);
  const bool is_plain = action.order == checker::Order::plain;
  const auto operand = static_cast<T>(action.operand);
  auto expected = static_cast<T>(action.expected);
  switch (action.kind) {
    case ActionKind::load:
      return {is_plain ? plain : word.load(native_order(action.order, true, false))};
    case ActionKind::store:
      if (is_plain) {
        plain = operand;
      } else {
        word.store(operand, native_order(action.order, false, true));
      }
      return {};
    case ActionKind::update:
      return {apply_update(word, action)};
    case ActionKind::compare_exchange: {
      const bool wrote =
          word.compare_exchange_strong(expected, operand, native_order(action.order, true, true),
                                       native_order(action.failure_order, true, false));
      return {expected, wrote};
    }
    default:
      throw std::logic_error("a C file's thread does something that is no access");
  }
}

class RawMemory : public RealWorld {
 public:
  explicit RawMemory(const scenario::Scenario& scenario)
      : locations_(scenario.test.script->locations()), cells_(locations_.size()) {}

  void reset() override {
    for (checker::LocationId location = 0; location < cells_.size(); ++location) {
      access({.kind = ActionKind::store, .location = location, .operand = locations_[location].initial});
    }
  }

  checker::Reply perform(checker::ThreadId /*thread*/, const checker::Program& /*script*/,
                         const Action& action) override {
    before_access(std::memory_order_relaxed);
    if (action.kind == ActionKind::fence) {
      std::atomic_thread_fence(native_order(action.order, true, true));
      return {};
    }
    const Doing doing(locations_.at(action.location).name.c_str());
    if (action.kind == ActionKind::wait || action.kind == ActionKind::wake) {
      use_futex(action);
      return {};
    }
    return access(action);
  }

  void check_thread_end(checker::ThreadId /*thread*/) override {}

  std::vector<checker::Value> finish() override {
    std::vector<checker::Value> values(cells_.size());
    for (checker::LocationId location = 0; location < cells_.size(); ++location) {
      values[location] = access({.kind = ActionKind::load, .location = location}).value;
    }
    return values;
  }

 private:
  // A cache line each. A location uses the member of its width.
  struct alignas(64) Cell {
    std::uint64_t bits64;
    std::uint32_t bits32;
    std::uint16_t bits16;
    std::uint8_t bits8;
  };

  checker::Reply access(const Action& action) {
    Cell& cell = cells_[action.location];
    switch (locations_[action.location].bits) {
      case 8:
        return access_word(cell.bits8, action);
      case 16:
        return access_word(cell.bits16, action);
      case 32:
        return access_word(cell.bits32, action);
      default:
        return access_word(cell.bits64, action);
    }
  }

  void use_futex(const Action& action) {
    const bool waits = action.kind == ActionKind::wait;
    if (waits && locations_[action.location].bits != 32) {
      // The kernel has no futex of this width, and a wait may return at any time.
      nap(std::chrono::microseconds(20));
      return;
    }
    syscall(SYS_futex, &cells_[action.location].bits32, waits ? FUTEX_WAIT : FUTEX_WAKE,
            waits ? static_cast<std::uint32_t>(action.expected) : INT_MAX, nullptr, nullptr, 0);
  }

  const std::vector<checker::Location>& locations_;
  std::vector<Cell> cells_;
};

}  // namespace

std::unique_ptr<RealWorld> make_raw_memory(const scenario::Scenario& scenario) {
  return std::make_unique<RawMemory>(scenario);
}

}  // namespace pinproof::stress
