#include "checker/search/judge.hpp"

namespace pinproof::checker {

bool Judge::is_final(const State& state) const {
  return std::ranges::all_of(state.threads,
                             [&](const State::Thread& thread) { return is_finished(automaton_, thread); });
}

Judgement Judge::judge(const State& state) {
  Program& program = automaton_.program();
  Judgement judgement;
  if (state.marks.race.location) {
    judgement.faults.push_back({Verdict::race, program.locations()[*state.marks.race.location].name});
  }
  for (ThreadId id = 0; id < state.threads.size(); ++id) {
    const State::Thread& thread = state.threads[id];
    if (!thread.asleep_on && automaton_.action(thread.local).kind == ActionKind::failed) {
      if (!failures_.contains(thread.local)) {
        failures_[thread.local] = fault_of(program.failure(id, thread.local));
      }
      judgement.faults.push_back(failures_[thread.local]);
      judgement.has_failed_thread = true;
    }
  }
  if (is_final(state)) {
    judge_ending(state, judgement);
  } else if (monitor_ != nullptr && monitor_->is_rejected(state.marks.history)) {
    judgement.faults.push_back({Verdict::not_linearizable});
  }
  return judgement;
}

void Judge::judge_ending(const State& state, Judgement& judgement) {
  std::vector<LocalState> locals;
  std::ranges::transform(state.threads, std::back_inserter(locals), &State::Thread::local);
  std::vector<Value> memory;
  memory.reserve(state.layout().slot_of.size());
  for (LocationId location = 0; location < state.layout().slot_of.size(); ++location) {
    memory.push_back(knowledge_.value(location, state.latest(location)));
  }
  const Ending& ending = judgement.ending.emplace(automaton_.program().finish(locals, memory));
  if (ending.failure) {
    judgement.faults.push_back(fault_of(*ending.failure));
    return;
  }
  if (monitor_ != nullptr && !monitor_->accepts(state.marks.history, ending.outcome)) {
    judgement.faults.push_back({Verdict::not_linearizable});
  }
  if (is_forbidden_ && is_forbidden_(ending.outcome)) {
    judgement.faults.push_back({Verdict::condition});
  }
}

std::vector<Fault> Judge::hang_faults(const State& state) const {
  std::vector<Fault> faults;
  for (ThreadId thread = 0; thread < state.threads.size(); ++thread) {
    if (!is_finished(automaton_, state.threads[thread])) {
      std::ranges::copy(hang_faults(thread, state.threads[thread].local), std::back_inserter(faults));
    }
  }
  return faults;
}

std::vector<Fault> Judge::hang_faults(ThreadId thread, LocalState local) const {
  std::vector<Fault> faults;
  // Every call in progress is one that never returns.
  for (const std::string& call : knowledge_.calls(thread, local)) {
    faults.push_back({Verdict::hang, call});
  }
  return faults.empty() ? std::vector<Fault>{{Verdict::hang}} : faults;
}

}  // namespace pinproof::checker
