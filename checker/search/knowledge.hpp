// What the passes of a search have seen of a program: the local states that threads reached, the steps
// between them, the values written, and the guesses of reductions that proved wrong. A pass is planned from
// this, and is trusted only if it adds nothing: then no execution leaves what the plan foresaw.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>

#include <optional>
#include <tuple>
#include <unordered_set>
#include <vector>

#include "checker/automaton.hpp"
#include "checker/memory/state.hpp"

namespace pinproof::checker {

// What a reduction assumes of every location, until a pass shows otherwise.
enum class Guess : std::uint8_t {
  ordered = 1,  // see reductions/ordered_atomics
  sealed = 2,   // see reductions/guards
};

class Knowledge {
 public:
  struct Edge {
    LocalState from = 0;
    LocalState to = 0;
    Order update_order = Order::plain;  // if the step is an update, which is never plain

    [[nodiscard]] bool updates() const { return update_order != Order::plain; }
    bool operator==(const Edge&) const = default;
  };

  // How far a loop has been checked for collapse. That costs the square of the number of values, so each pass
  // goes on from the last.
  struct LoopCheck {
    // A state in which the access is tried, and whether a seq_cst fence lay on the way from the head.
    using Try = std::pair<LocalState, bool>;

    std::uint32_t setting = 0;  // the facts of the layout that it depends on
    ValueId values = 0;
    bool has_failed = false;
    bool sleeps = false;
    bool has_fences = false;
    std::vector<Try> tries;                            // the head and its retry states
    std::unordered_set<Try, absl::Hash<Try>> has_try;  // g++ 12 warns, wrongly, of moving an Abseil set
    // For reductions/loop_heads.
    bool is_uniform = true;
    PathSet paths_of_head_alone = 0;
  };

  explicit Knowledge(Automaton& automaton);

  void add_state(LocalState state, ThreadId thread);
  void add_edge(const Edge& edge, ThreadId thread) {
    if (edge.from >= last_edges_.size() || last_edges_[edge.from] != edge) {
      look_up_edge(edge, thread);
    }
  }
  // For an access inside a collapsed loop, whose own local state is never reached.
  void add_access(const Action& action);
  ValueId add_value(LocationId location, Value value);
  void refute(Guess guess, LocationId location);

  [[nodiscard]] Value value(LocationId location, ValueId id) const { return values_[location].by_id[id]; }
  [[nodiscard]] ValueId value_count(LocationId location) const {
    return static_cast<ValueId>(values_[location].by_id.size());
  }
  [[nodiscard]] bool stands(Guess guess, LocationId location) const {
    return (refuted_[location] & static_cast<std::uint8_t>(guess)) == 0;
  }

  // Both in the order that they were first seen.
  [[nodiscard]] const std::vector<LocalState>& states() const { return states_; }
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }

  // One of the threads that reach a known state.
  [[nodiscard]] ThreadId thread_of(LocalState state) const {
    return state < threads_.size() ? threads_[state].value_or(0) : 0;
  }
  // The names of the calls in progress, outermost first. The reference stays valid.
  [[nodiscard]] const std::vector<std::string>& calls(ThreadId thread, LocalState state) const;
  // Whether the front end gave up on the way from a known state to `next`, which takes it long.
  [[nodiscard]] bool gives_up(LocalState known, LocalState next) const;

  [[nodiscard]] const Usage& usage() const { return usage_; }
  // Grows whenever anything is added.
  [[nodiscard]] std::size_t version() const { return version_; }
  [[nodiscard]] Automaton& automaton() const { return automaton_; }
  // A cache, which adds nothing to what is known. The reference stays valid.
  [[nodiscard]] LoopCheck& loop_check(LocalState head, bool passes_fences) const {
    return loop_checks_[{head, passes_fences}];
  }

 private:
  struct Values {
    std::vector<Value> by_id;
    absl::flat_hash_map<Value, ValueId> ids;
  };

  void look_up_edge(const Edge& edge, ThreadId thread);

  Automaton& automaton_;
  std::vector<std::optional<ThreadId>> threads_;  // by state, if it is known
  std::vector<LocalState> states_;
  absl::flat_hash_set<std::tuple<LocalState, LocalState, Order>> known_edges_;
  std::vector<std::optional<Edge>> last_edges_;  // by the state that they leave
  std::vector<Edge> edges_;
  std::vector<Values> values_;
  std::vector<std::uint8_t> refuted_;
  mutable absl::node_hash_map<std::pair<LocalState, bool>, LoopCheck> loop_checks_;
  mutable absl::node_hash_map<LocalState, std::vector<std::string>> calls_;
  Usage usage_;
  std::size_t version_ = 0;
};

}  // namespace pinproof::checker
