#include "tests/litmus/harness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace pinproof::litmus::harness {
namespace {

using checker::Action;
using checker::ActionKind;
using checker::Value;

Vocabulary small_vocabulary(const Preamble& /*preamble*/) {
  const Parameter buffer{"buffer", 0, 1};
  return {.operations = {{"pin", {buffer}},
                         {"read", {buffer}, ResultType::int32},
                         {"write", {buffer, {"value", -9, 9}}},
                         {"read_lsn", {buffer}, ResultType::uint64},
                         {"begin_scan", {{"scan kind", 0, 1}}}},
          .constants = {{"PLAIN", 0}, {"INDEX_ONLY", 1}, {"FIRST_LSN", 0xFFFFFFF0}, {"LOG_RECORD", 0x20}},
          .observables = {"usage[0]", "usage[1]", "entries"}};
}

Value updated(const Action& action, Value old) {
  switch (action.update) {
    case checker::Update::add:
      return old + action.operand;
    case checker::Update::subtract:
      return old - action.operand;
    case checker::Update::bit_and:
      return old & action.operand;
    case checker::Update::bit_or:
      return old | action.operand;
    case checker::Update::bit_xor:
      return old ^ action.operand;
    case checker::Update::exchange:
      break;
  }
  return action.operand;
}

struct World {
  std::vector<checker::LocalState> threads;
  std::vector<Value> memory;
  std::set<std::size_t> sleepers;

  auto operator<=>(const World&) const = default;
};

class Explorer {
 public:
  explicit Explorer(Script& script) : script_(script) {}

  Exploration run(std::size_t most_states) {
    World first;
    for (const checker::Location& location : script_.locations()) {
      first.memory.push_back(location.initial);
    }
    for (checker::ThreadId thread = 0; thread < script_.thread_count(); ++thread) {
      first.threads.push_back(note_paths(script_.start(thread)));
    }
    visit(std::move(first));
    while (!pending_.empty() && seen_.size() <= most_states) {
      const World* world = pending_.back();
      pending_.pop_back();
      expand(*world);
    }
    result_.is_complete = pending_.empty();
    return result_;
  }

 private:
  checker::LocalState note_paths(checker::Resumed resumed) {
    result_.paths |= resumed.paths;
    return resumed.state;
  }

  void visit(World world) {
    if (const auto [entry, is_new] = seen_.insert(std::move(world)); is_new) {
      pending_.push_back(&*entry);
    }
  }

  void note_failure(std::size_t thread, checker::LocalState state) {
    constexpr std::array kinds = {"assertion", "error", "limit"};
    const checker::Failure failure = script_.failure(static_cast<checker::ThreadId>(thread), state);
    result_.failures.insert(fmt::format("{}:{} {}: {}", failure.site.line, failure.site.column,
                                        kinds.at(static_cast<std::size_t>(failure.kind)), failure.message));
  }

  void expand(const World& world) {
    std::size_t done = 0;
    for (std::size_t thread = 0; thread < world.threads.size(); ++thread) {
      const ActionKind kind = script_.action(world.threads[thread]).kind;
      if (kind == ActionKind::done) {
        ++done;
      } else if (kind == ActionKind::diverged) {
        result_.diverges = true;
      } else if (kind == ActionKind::failed) {
        note_failure(thread, world.threads[thread]);
      } else if (!world.sleepers.contains(thread)) {
        visit(after_step(world, thread));
      }
    }
    if (done == world.threads.size()) {
      result_.outcomes.insert(script_.finish(world.threads, world.memory).outcome);
    } else if (done + world.sleepers.size() == world.threads.size()) {
      result_.deadlocks = true;
    }
  }

  void resume(World& world, std::size_t thread, checker::Reply reply) {
    world.threads[thread] = note_paths(script_.resume(world.threads[thread], reply));
  }

  void wake(World& world, checker::LocationId location) {
    for (const std::size_t sleeper : std::set(world.sleepers)) {
      if (script_.action(world.threads[sleeper]).location == location) {
        world.sleepers.erase(sleeper);
        resume(world, sleeper, {});
      }
    }
  }

  World after_step(World world, std::size_t thread) {
    const Action action = script_.action(world.threads[thread]);
    checker::Reply reply;
    if (action.kind == ActionKind::call) {
      reply.value = static_cast<Value>(script_.call(action.call).arguments.at(0));
    } else if (action.kind == ActionKind::wake) {
      wake(world, action.location);
    } else if (action.kind != ActionKind::fence) {
      Value& value = world.memory.at(action.location);
      if (action.kind == ActionKind::wait && value == action.expected) {
        world.sleepers.insert(thread);
        return world;
      }
      reply = {value, action.kind == ActionKind::compare_exchange && value == action.expected};
      if (reply.wrote || action.kind == ActionKind::store || action.kind == ActionKind::update) {
        value = updated(action, value) & (~Value{0} >> (64 - script_.locations()[action.location].bits));
      }
    }
    resume(world, thread, reply);
    return world;
  }

  Script& script_;
  std::set<World> seen_;
  std::vector<const World*> pending_;
  Exploration result_;
};

}  // namespace

Test compile_text(std::string_view text) {
  return compile(text, "test.litmus", small_vocabulary);
}

Exploration explore(Script& script, std::size_t most_states) {
  return Explorer(script).run(most_states);
}

}  // namespace pinproof::litmus::harness
