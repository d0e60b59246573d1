#include "checker/reductions/lockstep.hpp"

#include "checker/fault.hpp"

namespace pinproof::checker {

ThreadClasses classes_by_role(Program& program) {
  std::vector<std::uint32_t> roles;
  for (ThreadId thread = 0; thread < program.thread_count(); ++thread) {
    const std::optional<std::uint32_t> role = program.role(thread);
    if (!role) {
      return {};
    }
    roles.push_back(*role);
  }
  const ThreadClasses classes = classes_of(roles);
  const auto starts_as_one = [&](const std::vector<ThreadId>& members) {
    return std::ranges::all_of(members, [&](ThreadId thread) {
      return program.start(thread).state == program.start(members.front()).state;
    });
  };
  return std::ranges::all_of(classes, starts_as_one) ? ThreadClasses{} : classes;
}

Lockstep::Lockstep(Program& program, const ThreadClasses& classes)
    : program_(program), ranks_(program.thread_count()) {
  for (ThreadId thread = 0; thread < program.thread_count(); ++thread) {
    members_.push_back({thread});
  }
  for (const std::vector<ThreadId>& members : classes) {
    for (std::size_t rank = 0; rank < members.size(); ++rank) {
      members_[members[rank]] = members;
      ranks_[members[rank]] = rank;
    }
  }
}

Resumed Lockstep::start(ThreadId thread) {
  Joint joint{members_[thread].front(), {}};
  PathSet paths = 0;
  for (const ThreadId member : members_[thread]) {
    const Resumed started = program_.start(member);
    joint.second.push_back(started.state);
    paths |= started.paths;
  }
  return {states_.id(std::move(joint)), paths};
}

Action Lockstep::action(LocalState state) {
  const auto& [first, locals] = states_[state];
  const Action action = program_.action(locals.front());
  for (std::size_t rank = 1; rank < locals.size(); ++rank) {
    if (program_.action(locals[rank]) != action ||
        (action.kind == ActionKind::failed &&
         fault_of(program_.failure(members_[first][rank], locals[rank])) !=
             fault_of(program_.failure(first, locals.front())))) {
      throw NotSymmetric(first);
    }
  }
  return action;
}

Resumed Lockstep::resume(LocalState state, Reply reply) {
  Joint joint = states_[state];
  PathSet paths = 0;
  for (LocalState& local : joint.second) {
    const Resumed next = program_.resume(local, reply);
    local = next.state;
    paths |= next.paths;
  }
  return {states_.id(std::move(joint)), paths};
}

Ending Lockstep::finish(std::span<const LocalState> threads, std::span<const Value> memory) {
  std::vector<LocalState> locals(threads.size());
  for (ThreadId thread = 0; thread < threads.size(); ++thread) {
    locals[thread] = own(thread, threads[thread]);
  }
  return program_.finish(locals, memory);
}

}  // namespace pinproof::checker
