// Symmetry: threads that start in the same local state are interchangeable, so of all the states that differ
// only in which of them is which, the search keeps one.
//
// Why no verdict changes: a local state decides its thread's future, and the machine treats all threads
// alike. So renaming such threads in an execution gives an execution, with the same races, failures and fresh
// steps. An outcome names threads, so a final state is judged in every arrangement. Each edge remembers its
// renaming, through which the linearizability monitor and the counterexample follow the real threads.
//
// The threads are sorted by a hash that does not depend on their numbers. A tie can only keep a state twice.
#pragma once

#include <absl/functional/function_ref.h>

#include <stdexcept>
#include <vector>

#include "checker/memory/state.hpp"

namespace pinproof::checker {

// A renaming: thread `i` takes the part of thread `order[i]`.
using ThreadOrder = std::vector<ThreadId>;
// Each has two threads or more, in ascending order.
using ThreadClasses = std::vector<std::vector<ThreadId>>;

ThreadOrder identity_order(ThreadId threads);
ThreadClasses classes_of(std::span<const std::uint32_t> keys);
ThreadClasses interchangeable_threads(Program& program);

// Visits each distinct arrangement of threads whose `locals` are sorted within each class, with the order
// that gives it. Their own comes first. Stops when `visit` returns false.
void for_each_arrangement(const ThreadClasses& classes, std::span<const LocalState> locals,
                          absl::FunctionRef<bool(const ThreadOrder&)> visit);

// Threads that were thought to be interchangeable are not. The search must begin again without them.
class NotSymmetric : public std::runtime_error {
 public:
  // `member` is the first thread of the class at fault. With none, no class can be used.
  explicit NotSymmetric(std::optional<ThreadId> member)
      : std::runtime_error("threads are not interchangeable"), thread(member) {}

  std::optional<ThreadId> thread;
};

// Not for states that hold a history or clocks, which name threads.
class Symmetry {
 public:
  Symmetry(const Layout& layout, ThreadClasses classes);

  // The state that stands for `state`, valid until the next call. `mover` goes first among its equals.
  const State& canonical(const State& state, ThreadId mover);
  // The result may be the argument.
  const State& canonical(State&& state, ThreadId mover) = delete;
  // How the last call renamed the threads, and where it put the mover.
  [[nodiscard]] const ThreadOrder& order() const { return order_; }
  [[nodiscard]] bool has_renamed() const { return has_renamed_; }
  [[nodiscard]] ThreadId mover() const { return mover_; }

  // Whether exchanging the thread with the one before it in its class changes nothing, so both have one
  // future.
  bool repeats_previous(const State& state, ThreadId thread);

  [[nodiscard]] const ThreadClasses& classes() const { return classes_; }

 private:
  struct Key {
    LocalState local;
    std::uint64_t hash;
    bool is_bystander;
    ThreadId thread;

    auto operator<=>(const Key&) const = default;
  };

  void hash_threads(const State& state);
  void hash_token(const State& state, std::size_t token);
  void rename(const State& state);
  void rename_tokens(const State& state);

  const Layout& layout_;
  ThreadClasses classes_;
  std::vector<ThreadId> previous_;  // in its class, or itself
  std::vector<ThreadId> owners_;    // by token
  ThreadOrder order_;
  bool has_renamed_ = false;
  ThreadId mover_ = 0;
  State renamed_;
  // Scratch space.
  std::vector<std::uint64_t> record_hashes_;
  std::vector<std::uint64_t> token_hashes_;
  std::vector<std::pair<ThreadId, std::size_t>> holders_;
  std::vector<Key> keys_;
  std::vector<ThreadId> new_names_;
  std::vector<std::pair<std::size_t, std::size_t>> moved_tokens_;
  std::vector<std::size_t> arrivals_;
};

}  // namespace pinproof::checker
