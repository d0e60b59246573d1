#include "checker/history/sequential_outcomes.hpp"

#include "checker/history/spec_automaton.hpp"

namespace pinproof::checker {

std::set<Outcome> sequential_outcomes(Program& script, const Specification& specification,
                                      const ObserveSpec& observe, Budget& budget) {
  Automaton automaton(script, budget);
  SpecAutomaton spec(specification, automaton);
  Interner<std::pair<SpecState, std::vector<LocalState>>> states;
  std::vector<LocalState> starts(script.thread_count());
  for (ThreadId thread = 0; thread < script.thread_count(); ++thread) {
    starts[thread] = script.start(thread).state;
  }
  states.insert({0, starts});

  std::set<Outcome> outcomes;
  for (std::uint32_t index = 0; index < states.size(); ++index) {
    const auto& [state, threads] = states[index];
    bool is_final = true;
    for (ThreadId thread = 0; thread < threads.size(); ++thread) {
      const Action& action = automaton.action(threads[thread]);
      is_final &= action.kind == ActionKind::done;
      if (action.kind != ActionKind::call) {
        continue;
      }
      for (const SpecAutomaton::Step& step : spec.steps(state, thread, action.call)) {
        std::vector<LocalState> next = threads;
        if (step.result) {
          next[thread] = automaton.next(threads[thread], {*step.result}).state;
        }
        states.insert({step.state, std::move(next)});
      }
    }
    if (is_final) {
      outcomes.insert(script.finish(threads, observe(spec.bytes(state))).outcome);
    }
  }
  return outcomes;
}

}  // namespace pinproof::checker
