#include "checker/trace/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>

#include "checker/history/happens_before_monitor.hpp"
#include "checker/history/real_time_monitor.hpp"
#include "checker/search/judge.hpp"
#include "checker/search/state_store.hpp"
#include "checker/search/stepper.hpp"

namespace pinproof::checker {
namespace {

// Whether fresh steps from `start` can never end the execution. They see only the newest values, so
// every location can be a cell.
bool hangs(Knowledge& knowledge, const State& start) {
  const std::size_t location_count = start.layout().slot_of.size();
  const Layout layout(Usage(location_count), {.model = MemoryModel::sc, .threads = start.layout().threads});
  Stepper stepper(knowledge, layout, Reductions::none(), nullptr);
  Judge judge(knowledge, nullptr, {});
  State state(layout);
  for (ThreadId thread = 0; thread < layout.threads; ++thread) {
    state.threads[thread] = {start.threads[thread].local, start.threads[thread].asleep_on};
  }
  for (LocationId location = 0; location < location_count; ++location) {
    state.set_cell(location, start.latest(location));
  }
  StateStore store;
  store.insert(state);
  for (StateId id = 0; id < store.size(); ++id) {
    store.load(id, state);
    if (judge.judge(state).ends_execution()) {
      return false;
    }
    for (ThreadId thread = 0; thread < layout.threads; ++thread) {
      stepper.expand(state, thread, [&](const Transition& transition) {
        if (transition.timing == Timing::fresh) {
          store.insert(transition.to);
        }
      });
    }
    knowledge.automaton().budget().spend();
  }
  return true;
}

// Every location gets a list, since the search may have known of atomic accesses that these steps lack.
Layout layout_for(const Knowledge& knowledge, MemoryModel model, const HistoryMonitor* monitor) {
  Usage usage = knowledge.usage();
  for (AccessKinds& kinds : usage.locations) {
    kinds |= kinds != 0 ? access::futex : 0;
  }
  return {usage,
          {.model = model,
           .threads = knowledge.automaton().program().thread_count(),
           .counts_operations = monitor != nullptr && monitor->needs_clocks()}};
}

class Replayer {
 public:
  Replayer(Knowledge& knowledge, const ReplayOptions& options, HistoryMonitor* monitor)
      : knowledge_(knowledge),
        automaton_(knowledge.automaton()),
        options_(options),
        layout_(layout_for(knowledge, options.model, monitor)),
        stepper_(knowledge, layout_, Reductions::none(), monitor),
        judge_(knowledge, monitor, options.is_forbidden),
        state_(stepper_.initial_state()),
        last_waits_(layout_.threads) {
    stepper_.list_steps();
    execution_.stores.resize(layout_.slot_of.size());
  }

  bool take(const Step& step) {
    std::optional<State> next;
    bool is_fresh = false;
    if (step.thread < layout_.threads) {
      stepper_.expand(state_, step.thread, [&](const Transition& transition) {
        if (transition.listed.steps.front() == step) {
          next = transition.to;
          is_fresh = transition.timing == Timing::fresh;
        }
      });
    }
    if (next) {
      record(step, is_fresh, next->marks.race);
      state_ = *next;
    }
    return next.has_value();
  }

  Execution finish() {
    const Judgement judgement = judge_.judge(state_);
    add_faults(judgement.faults);
    execution_.ending = judgement.ending;
    if (options_.looks_for_hang && hangs(knowledge_, state_)) {
      add_faults(judge_.hang_faults(state_));
      add_blocked_calls();
    }
    for (ThreadId thread = 0; thread < layout_.threads; ++thread) {
      if (!is_finished(automaton_, state_.threads[thread])) {
        execution_.unfinished.push_back(describe_unfinished(thread));
      }
    }
    execution_.faults.assign(faults_.begin(), faults_.end());
    return std::move(execution_);
  }

 private:
  void add_faults(const std::vector<Fault>& faults) { faults_.insert(faults.begin(), faults.end()); }

  [[nodiscard]] Value newest(LocationId location) const {
    return knowledge_.value(location, state_.latest(location));
  }

  Event& add_event(ThreadId thread, LocalState local) {
    return execution_.events.emplace_back(Event{.thread = thread,
                                                .action = automaton_.action(local),
                                                .context = automaton_.program().context(thread, local)});
  }

  // A call that blocks at its first access has taken no step, but a hang must show it.
  void add_blocked_calls() {
    for (ThreadId thread = 0; thread < layout_.threads; ++thread) {
      if (automaton_.action(state_.threads[thread].local).kind == ActionKind::call) {
        add_event(thread, state_.threads[thread].local);
      }
    }
  }

  // Works from the state before the step.
  void record(const Step& step, bool is_fresh, const State::Race& race) {
    LocalState local = state_.threads[step.thread].local;
    if (state_.threads[step.thread].asleep_on) {
      add_event(step.thread, last_waits_[step.thread]).is_spurious = true;
    } else {
      if (automaton_.action(local).kind == ActionKind::call) {
        add_event(step.thread, local);
        local = automaton_.next(local).state;
      }
      if (is_last(automaton_.action(local).kind)) {
        return;
      }
      Event& event = add_event(step.thread, local);
      if (event.action.kind == ActionKind::wait) {
        last_waits_[step.thread] = local;
      }
      const Reply reply = has_location(event.action.kind) ? record_access(event, step, is_fresh) : Reply{};
      if (race.location) {
        event.races_with = find_rival(race);
        faults_.insert({Verdict::race, automaton_.program().locations()[*race.location].name});
      }
      if (event.sleeps) {
        return;
      }
      local = automaton_.next(local, reply).state;
    }
    if (automaton_.action(local).kind == ActionKind::result) {
      add_event(step.thread, local);
    }
  }

  Reply record_access(Event& event, const Step& step, bool is_fresh) {
    const Action& action = event.action;
    std::vector<EventId>& stores = execution_.stores[action.location];
    const std::size_t older_stores = stores.size() - step.staleness;
    if (older_stores > 0) {
      event.source = stores[older_stores - 1];
    }
    const Value value =
        event.source ? *execution_.events[*event.source].written : knowledge_.value(action.location, 0);
    event.newest = newest(action.location);
    event.is_stale = step.staleness > 0;
    event.is_spurious = step.is_alternative && !is_fresh && action.kind != ActionKind::update;
    event.sleeps = action.kind == ActionKind::wait && !step.is_alternative;
    if (reads_value(action.kind)) {
      event.read = value;
    }
    const bool swaps =
        action.kind == ActionKind::compare_exchange && value == action.expected && !event.is_spurious;
    if (action.kind == ActionKind::store || (swaps && !step.is_alternative)) {
      event.written = action.operand;
    } else if (action.kind == ActionKind::update && !step.is_alternative) {
      event.written = automaton_.updated(action, value);
    }
    if (event.written) {
      stores.insert(stores.begin() + static_cast<std::ptrdiff_t>(older_stores), execution_.events.size() - 1);
    }
    return reads_value(action.kind) && action.kind != ActionKind::wait ? Reply{value, swaps} : Reply{};
  }

  [[nodiscard]] std::optional<EventId> find_rival(const State::Race& race) const {
    for (EventId id = execution_.events.size() - 1; id-- > 0;) {
      const Event& event = execution_.events[id];
      const bool is_plain = event.action.order == Order::plain;
      const AccessKinds kind = event.written ? (is_plain ? access::plain_write : access::atomic_write)
                                             : (is_plain ? access::plain_read : access::atomic_read);
      if ((access_kinds(event.action) & kind) != 0 && event.action.location == *race.location &&
          kind == race.rival_kind && (kind == access::plain_write || event.thread == race.rival_thread)) {
        return id;
      }
    }
    return std::nullopt;
  }

  Unfinished describe_unfinished(ThreadId thread) {
    const bool is_asleep = static_cast<bool>(state_.threads[thread].asleep_on);
    LocalState local = is_asleep ? last_waits_[thread] : state_.threads[thread].local;
    const bool has_failed = automaton_.action(local).kind == ActionKind::failed;
    if (automaton_.action(local).kind == ActionKind::call) {
      local = automaton_.next(local).state;
    }
    const Action& action = automaton_.action(local);
    Program& program = automaton_.program();
    return {.thread = thread,
            .action = action,
            .context = program.context(thread, local),
            .is_asleep = is_asleep,
            .newest = has_location(action.kind) ? newest(action.location) : 0,
            .failure = has_failed ? std::optional(program.failure(thread, local)) : std::nullopt};
  }

  Knowledge& knowledge_;
  Automaton& automaton_;
  const ReplayOptions& options_;
  Layout layout_;
  Stepper stepper_;
  Judge judge_;
  State state_;
  std::vector<LocalState> last_waits_;
  std::set<Fault> faults_;
  Execution execution_;
};

}  // namespace

Execution replay(Automaton& automaton, std::span<const Step> steps, const ReplayOptions& options) {
  std::optional<SpecAutomaton> spec;
  std::unique_ptr<HistoryMonitor> monitor;
  if (options.specification != nullptr) {
    spec.emplace(*options.specification, automaton);
    if (options.model == MemoryModel::sc) {
      monitor = std::make_unique<RealTimeMonitor>(*spec);
    } else {
      monitor = std::make_unique<HappensBeforeMonitor>(*spec);
    }
  }
  // As in the search, a run counts only if its layout foresaw every access.
  Knowledge knowledge(automaton);
  while (true) {
    const Usage foreseen = knowledge.usage();
    Replayer replayer(knowledge, options, monitor.get());
    std::size_t taken = 0;
    while (taken < steps.size() && replayer.take(steps[taken])) {
      ++taken;
    }
    if (knowledge.usage() != foreseen) {
      continue;
    }
    if (taken < steps.size()) {
      throw ImpossibleStep(
          fmt::format("P{} cannot take step {} of {}", steps[taken].thread, taken + 1, steps.size()));
    }
    return replayer.finish();
  }
}

}  // namespace pinproof::checker
