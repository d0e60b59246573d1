// A depth-first search over schedules that expands each state once. Relacy cannot go back, so each
// iteration replays the choices that lead to the next untried one.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "model/engine/footprint.hpp"

namespace pinproof::model {

class PrunedSearch {
 public:
  enum class Mode : std::uint8_t {
    // Reaches every state, but skips a step whose result another order of the same steps reaches.
    sleep_sets,
    // Takes and remembers every step, which endless_activity() needs.
    whole_graph,
  };

  explicit PrunedSearch(Mode mode) : mode_(mode) {}

  [[nodiscard]] bool replaying() const { return depth_ < path_.size(); }
  int replay_choice() { return path_[depth_++].chosen; }

  // Past the replayed choices: `last_step` has led to `state`. Returns the thread to run, or nothing
  // if all that follows is covered. `activity` names an operation that can move here.
  std::optional<int> choose(std::span<const Word> state, ThreadSet enabled, const Footprint& last_step,
                            std::string_view activity);

  // Prepares the next iteration, if there is one.
  bool backtrack();

  // After a whole_graph search: the activity on a cycle from which no end can be reached.
  [[nodiscard]] std::optional<std::string_view> endless_activity() const;

 private:
  using StateHash = std::pair<std::uint64_t, std::uint64_t>;
  using StateId = std::uint32_t;

  struct Visit {
    StateId id = 0;
    ThreadSet skipped = 0;  // asleep on every visit so far
  };

  struct Choice {
    StateId state = 0;
    int chosen = 0;
    ThreadSet untried = 0;
    ThreadSet asleep = 0;
    std::array<Footprint, max_threads> steps;  // of the threads that are asleep or chosen
  };

  struct Node {
    std::vector<StateId> predecessors;
    std::string_view activity;
    bool is_end = false;
  };

  Choice inherit_sleepers(const Footprint& last_step);
  static void take_untried(Choice& choice);

  Mode mode_;
  absl::flat_hash_map<StateHash, Visit> visits_;
  std::vector<Choice> path_;
  std::size_t depth_ = 0;
  std::vector<Node> graph_;
  std::vector<StateId> postorder_;
};

}  // namespace pinproof::model
