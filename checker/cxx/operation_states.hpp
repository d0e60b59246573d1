// The local states inside a Library's operations. A state is named by what its operation has read, as
// shortened by the code's marks, and is extended by running the operation again.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <optional>

#include "checker/cxx/library.hpp"
#include "checker/cxx/run.hpp"

namespace pinproof::checker {

using OperationState = std::uint32_t;
using PrivateStateId = std::uint32_t;

class OperationStates {
 public:
  // `script` decodes calls. Path bits follow `path_names`, which grows by any other path that is reached.
  OperationStates(Library& library, const Program& script, Merging merging,
                  std::vector<std::string> path_names)
      : library_(library), script_(script), merging_(merging), path_names_(std::move(path_names)) {}

  Resumed begin(CallId call, PrivateStateId private_state);
  Resumed resume(OperationState state, Reply reply);

  // An operation that has returned has a `result` action.
  [[nodiscard]] const Action& action(OperationState state) const { return states_[state].action; }
  [[nodiscard]] PrivateStateId private_state_after(OperationState state) const {
    return states_[state].private_after;
  }
  [[nodiscard]] Failure failure(OperationState state) const { return failures_.at(state); }
  Context context(OperationState state);

  [[nodiscard]] const std::vector<std::string>& path_names() const { return path_names_; }

  Interner<std::string> private_states;

 private:
  static constexpr OperationState none = ~OperationState{0};

  // The first way in which a state was reached.
  struct Origin {
    CallId call;
    PrivateStateId private_before;
    OperationState parent = none;
    Reply reply;
  };

  struct Entry {
    Origin origin;
    Action action;
    PrivateStateId private_after = 0;
  };

  template <class Examine>
  auto rerun(const Origin& origin, Examine examine);
  Resumed extend(const Origin& origin);
  OperationState add(const Entry& entry, std::string name, const std::optional<Failure>& failure);
  PathSet path_set(const std::vector<const char*>& paths);

  Library& library_;
  const Program& script_;
  Merging merging_;
  std::vector<std::string> path_names_;
  Interner<std::string> names_;
  std::deque<Entry> states_;
  absl::flat_hash_map<OperationState, Failure> failures_;
  absl::flat_hash_map<std::pair<CallId, PrivateStateId>, Resumed> beginnings_;
  absl::flat_hash_map<std::tuple<OperationState, bool, Value>, Resumed> edges_;
  std::vector<Reply> replies_;
  std::vector<std::max_align_t> private_buffer_;
};

}  // namespace pinproof::checker
