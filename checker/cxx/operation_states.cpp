#include "checker/cxx/operation_states.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace pinproof::checker {

Resumed OperationStates::begin(CallId call, PrivateStateId private_state) {
  if (const auto found = beginnings_.find({call, private_state}); found != beginnings_.end()) {
    return found->second;
  }
  return beginnings_[{call, private_state}] = extend({call, private_state});
}

Resumed OperationStates::resume(OperationState state, Reply reply) {
  const std::tuple key{state, reply.wrote, reply.value};
  if (const auto found = edges_.find(key); found != edges_.end()) {
    return found->second;
  }
  const Origin& origin = states_[state].origin;
  return edges_[key] = extend({origin.call, origin.private_before, state, reply});
}

// Calls examine(run, result, private_state), with no result if the operation stopped.
template <class Examine>
auto OperationStates::rerun(const Origin& origin, Examine examine) {
  replies_.clear();
  for (const Origin* step = &origin; step->parent != none; step = &states_[step->parent].origin) {
    replies_.push_back(step->reply);
  }
  std::ranges::reverse(replies_);

  const std::string& before = private_states[origin.private_before];
  private_buffer_.resize(before.size() / sizeof(std::max_align_t) + 1);
  const std::span private_state(reinterpret_cast<char*>(private_buffer_.data()), before.size());
  std::ranges::copy(before, private_state.begin());

  const Call call = script_.call(origin.call);
  Run run(library_.memory, replies_, private_state, merging_);
  Value result = 0;
  const bool has_returned = run.execute([&] { result = library_.run(call, private_state); });
  if (!run.has_used_every_reply()) {
    throw std::runtime_error("the code is not deterministic: it took another path on the same values");
  }
  return examine(run, has_returned ? std::optional(result) : std::nullopt, private_state);
}

Resumed OperationStates::extend(const Origin& origin) {
  return rerun(origin, [&](Run& run, std::optional<Value> result, std::span<char> private_state) {
    Entry entry{origin, run.pending};
    std::string name = to_bytes(origin.call);
    // What an operation read on the way no longer matters once it has ended.
    if (result) {
      entry.action = {.kind = ActionKind::result, .operand = *result};
      entry.private_after = private_states.id({private_state.begin(), private_state.end()});
      name += 'r' + to_bytes(*result) + to_bytes(entry.private_after);
    } else if (run.failure) {
      entry.action = {.kind = ActionKind::failed};
      name += 'f' + to_bytes(run.failure->site.line) + run.failure->invariant + run.failure->message;
      for (const Context::Frame& frame : run.context().frames) {
        name += to_bytes(frame.line);
      }
    } else {
      name += 'p' + to_bytes(origin.private_before) + run.name;
    }
    return Resumed{add(entry, std::move(name), run.failure), path_set(run.paths)};
  });
}

OperationState OperationStates::add(const Entry& entry, std::string name,
                                    const std::optional<Failure>& failure) {
  const auto [state, is_new] = names_.insert(std::move(name));
  if (is_new) {
    states_.push_back(entry);
    if (failure) {
      failures_[state] = *failure;
    }
  } else if (states_[state].action != entry.action) {
    throw std::runtime_error(
        "the code is not deterministic, or a call() or retry() mark hides a variable that it changes");
  }
  return state;
}

Context OperationStates::context(OperationState state) {
  return rerun(states_[state].origin,
               [](Run& run, std::optional<Value>, std::span<char>) { return run.context(); });
}

PathSet OperationStates::path_set(const std::vector<const char*>& paths) {
  constexpr std::size_t most_paths = 8 * sizeof(PathSet);
  PathSet set = 0;
  for (const char* path : paths) {
    const auto index = static_cast<std::size_t>(std::ranges::find(path_names_, path) - path_names_.begin());
    if (index >= most_paths) {
      throw std::runtime_error(fmt::format("a program may name at most {} paths", most_paths));
    }
    if (index == path_names_.size()) {
      path_names_.emplace_back(path);
    }
    set |= PathSet{1} << index;
  }
  return set;
}

}  // namespace pinproof::checker
