// The search: breadth first over machine states, merging those that are equal.
//
// Its reductions depend on what threads may do later, which only a search can tell. So it runs in passes,
// each planned from the Knowledge of those before, and trusts only a pass that teaches it nothing new.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "checker/reductions/reductions.hpp"
#include "checker/search/judge.hpp"
#include "checker/search/step.hpp"

namespace pinproof::checker {

struct SearchOptions {
  MemoryModel model = MemoryModel::cxx20;
  Reductions reductions;
  bool detects_races = true;
  HistoryMonitor* monitor = nullptr;
  IsForbidden is_forbidden;
  // With one, the search looks on past other faults until it meets this. With none, it ends at the first
  // race, assertion or error.
  std::optional<Fault> sought;
  // If any are given, the search ends once it has taken them all.
  PathSet sought_paths = 0;
  // Stop after one pass, whose result is not to be trusted.
  bool only_learns = false;
  // False when a history that the monitor rejects may still be linearizable, so must not end the search.
  bool confirms_linearizability = true;
};

struct SearchResult {
  // The simplest execution for each fault. Until it is replayed, it is only a claim.
  std::map<Fault, std::vector<Step>> faults;
  std::set<Outcome> outcomes;
  PathSet paths = 0;
  std::uint64_t states = 0;  // of the last pass
  // Every reachable state was expanded, so `outcomes` and `faults` are complete.
  bool is_exhaustive = false;
  std::optional<std::string> limit;  // what cut the search short
};

SearchResult search(Knowledge& knowledge, const SearchOptions& options);

}  // namespace pinproof::checker
