// Runs a monitor over every path of a finished search's graph. Carrying the monitor in the search's states
// would multiply them, and a step here costs a small part of a step there.
#pragma once

#include <map>

#include "checker/history/monitor.hpp"
#include "checker/interner.hpp"
#include "checker/search/state_graph.hpp"
#include "checker/search/stepper.hpp"

namespace pinproof::checker {

// `monitor` needs no clocks. `events` decodes the edges' numbers, and `outcomes` has the final states.
bool accepts_every_history(const StateGraph& graph, const Interner<HistoryEvents>& events,
                           const std::map<StateId, Outcome>& outcomes, HistoryMonitor& monitor,
                           Budget& budget);

}  // namespace pinproof::checker
