// One breadth-first pass, planned from the Knowledge as it stood when the pass was made.
#pragma once

#include <map>

#include "checker/reductions/symmetry.hpp"
#include "checker/search/history_screen.hpp"
#include "checker/search/search.hpp"
#include "checker/search/state_graph.hpp"
#include "checker/search/stepper.hpp"

namespace pinproof::checker {

Layout layout_for(const Knowledge& knowledge, const SearchOptions& options);

class Pass {
 public:
  Pass(Knowledge& knowledge, const SearchOptions& options);

  // A pass that already cannot be trusted is given up after `patience` states.
  SearchResult run(std::uint64_t patience);

  [[nodiscard]] bool is_trusted() const { return knowledge_.version() == planned_from_; }
  [[nodiscard]] bool was_given_up() const { return was_given_up_; }
  [[nodiscard]] bool has_sought_paths() const {
    return options_.sought_paths != 0 && (options_.sought_paths & ~stepper_.paths_taken()) == 0;
  }

 private:
  // What came of expanding threads.
  struct Moved {
    bool has_fresh_edge = false;
    bool has_progressed = false;  // by a fresh edge to a later state
    bool has_left_out_sleep = false;
  };

  void explore(std::uint64_t patience);
  void expand(StateId id);
  Moved expand_thread(StateId id, ThreadId thread, Sleeps sleeps);
  void judge_new_state(const State& state, StateId id);
  void judge_arrangements(const State& state,
                          absl::FunctionRef<bool(const Judgement&, const ThreadOrder&)> visit);
  void limit_history(const State& state) const;
  void sight(const std::vector<Fault>& faults, StateId id);
  void sight_hang(StateId id);
  [[nodiscard]] bool ends_search(const Fault& fault) const;
  void sweep_graph();
  void find_livelocks();

  // In pass_witness.cpp.
  void find_executions();
  std::vector<Step> steps_along(const std::vector<StateGraph::Edge>& path, const Fault& fault);
  std::vector<Step> steps_into_spin(ThreadId thread, LocalState local, const Fault& fault);
  ThreadOrder names_to_show(const std::vector<Step>& steps, const ThreadOrder& real, const Fault& fault);

  Knowledge& knowledge_;
  const SearchOptions& options_;
  Budget& budget_;
  std::size_t planned_from_;
  Layout layout_;
  Stepper stepper_;
  Symmetry symmetry_;
  Judge judge_;
  std::optional<HistoryScreen> screen_;
  StateStore store_;
  StateGraph graph_;
  State current_;
  std::vector<ThreadId> sleepers_;
  std::map<Outcome, std::vector<StateId>> outcomes_;
  std::vector<StateId> endings_;
  std::vector<StateId> deadlocks_;
  std::map<Fault, std::vector<StateId>> sightings_;
  bool may_end_ = false;
  bool was_given_up_ = false;
  SearchResult result_;
};

}  // namespace pinproof::checker
