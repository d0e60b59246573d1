// Lockstep: makes threads with the same role start in one state, so that symmetry applies to them.
//
// Such threads differ in private data, such as an id, which may never show in what they do. Here their shared
// local state is the list of the states that each of them would be in after the same replies. It has an
// action only if they all agree on one. Otherwise NotSymmetric is thrown, and the search begins again without
// them.
//
// Why no verdict changes: each thread does exactly what its own entry in the list does, and is judged by it.
#pragma once

#include "checker/interner.hpp"
#include "checker/reductions/symmetry.hpp"

namespace pinproof::checker {

// The threads that share a role, where they do not already start in one state.
ThreadClasses classes_by_role(Program& program);

class Lockstep : public Program {
 public:
  Lockstep(Program& program, const ThreadClasses& classes);

  [[nodiscard]] ThreadId thread_count() const override { return program_.thread_count(); }
  [[nodiscard]] const std::vector<Location>& locations() const override { return program_.locations(); }
  Resumed start(ThreadId thread) override;
  Action action(LocalState state) override;
  Resumed resume(LocalState state, Reply reply) override;
  Ending finish(std::span<const LocalState> threads, std::span<const Value> memory) override;
  Failure failure(ThreadId thread, LocalState state) override {
    return program_.failure(thread, own(thread, state));
  }
  Context context(ThreadId thread, LocalState state) override {
    return program_.context(thread, own(thread, state));
  }
  [[nodiscard]] Call call(CallId id) const override { return program_.call(id); }
  [[nodiscard]] std::string describe_result(CallId id, Value result) const override {
    return program_.describe_result(id, result);
  }
  [[nodiscard]] std::vector<std::string> path_names() const override { return program_.path_names(); }

 private:
  // The first thread of a class, and the state of each of its threads.
  using Joint = std::pair<ThreadId, std::vector<LocalState>>;

  [[nodiscard]] LocalState own(ThreadId thread, LocalState state) const {
    return states_[state].second[ranks_[thread]];
  }

  Program& program_;
  ThreadClasses members_;  // by thread: its class, or itself alone
  std::vector<std::size_t> ranks_;
  Interner<Joint> states_;
};

}  // namespace pinproof::checker
