#include "checker/search/stepper.hpp"

#include <utility>

#include "checker/reductions/eager_steps.hpp"
#include "checker/reductions/futile_reads.hpp"
#include "checker/reductions/ordered_atomics.hpp"
#include "checker/reductions/uncontended_steps.hpp"

namespace pinproof::checker {

Stepper::Stepper(Knowledge& knowledge, const Layout& layout, const Reductions& reductions,
                 HistoryMonitor* monitor, PathSet sought_paths)
    : knowledge_(knowledge),
      automaton_(knowledge.automaton()),
      layout_(layout),
      reductions_(reductions),
      monitor_(monitor),
      moves_(knowledge, layout, reductions, sought_paths),
      loop_heads_(knowledge, moves_),
      next_(layout) {
  if (reductions.late_sleeps && reductions.loop_collapse) {
    early_wakes_ = find_early_wakes(knowledge, moves_);
  }
  if (reductions.parking && layout.is_weak) {
    parking_.emplace(automaton_, layout, moves_);
  }
  if (reductions.floors || reductions.dead_views || reductions.uncontended_steps ||
      reductions.guarded_tokens || reductions.shadowed_stores) {
    lookahead_.emplace(knowledge, layout, moves_);
    guards_ =
        tidier_.emplace(knowledge, layout, reductions, *lookahead_, moves_, parking_ ? &*parking_ : nullptr)
            .guards();
  }
}

State Stepper::initial_state() {
  State state(layout_);
  for (ThreadId thread = 0; thread < layout_.threads; ++thread) {
    const Resumed start = automaton_.program().start(thread);
    knowledge_.add_state(start.state, thread);
    state.threads[thread].local = start.state;
    paths_ |= start.paths;
  }
  return state;
}

std::optional<ThreadId> Stepper::offered_thread(const State& state) const {
  for (ThreadId thread = 0; parking_ && thread < layout_.threads; ++thread) {
    if (state.threads[thread].has_offer != 0) {
      return thread;
    }
  }
  return std::nullopt;
}

bool Stepper::expand(const State& from, ThreadId thread, Visit visit, Sleeps sleeps) {
  Mover mover{from, thread, from.threads[thread].local, visit};
  if (from.threads[thread].asleep_on) {
    begin(mover);
    next_.threads[thread].asleep_on = {};
    list({.thread = thread, .is_alternative = true});
    end(mover, Timing::spurious);
    return false;
  }
  if (from.threads[thread].has_offer != 0) {
    decline_offer(mover);
  }
  // A call begins as late as it can, which gives it the most predecessors.
  const bool is_calling = automaton_.action(mover.site).kind == ActionKind::call;
  if (is_calling) {
    const Resumed entered = automaton_.next(mover.site);
    knowledge_.add_edge({mover.site, entered.state}, thread);
    paths_ |= entered.paths;
    mover.site = entered.state;
  }
  const Action& action = automaton_.action(mover.site);
  if (reads_value(action.kind)) {
    return expand_read(mover, action, sleeps);
  }
  if (action.kind == ActionKind::store) {
    expand_store(mover, action);
  } else if (is_calling || !is_last(action.kind)) {
    begin(mover);
    list({thread});
    run_choiceless(thread, action);
    end(mover, Timing::fresh);
  }
  return false;
}

Stepper::Range Stepper::choices(const Mover& mover, const Window& window) {
  const State::Thread& thread = mover.from.threads[mover.thread];
  if (thread.has_offer != 0) {
    return {window.oldest, window.newest};
  }
  const bool is_parked =
      window.oldest < window.newest && parking_ && parking_->pending_slot(thread) != absent;
  return {is_parked ? window.newest : window.oldest, window.newest + 1};
}

void Stepper::decline_offer(const Mover& mover) {
  begin(mover);
  next_.threads[mover.thread].has_offer = 0;
  tidy_and_visit(mover, Timing::fresh);
}

void Stepper::expand_store(const Mover& mover, const Action& action) {
  const Window window(mover.from, mover.thread, action.location);
  const Range range = choices(mover, window);
  for (std::size_t index = range.end; index-- > range.begin;) {
    if (window.is_open(index)) {
      begin(mover);
      if (make_store(mover.thread, action, index)) {
        end(mover, window.timing(index, false));
      }
    }
  }
}

bool Stepper::expand_read(const Mover& mover, const Action& action, Sleeps sleeps) {
  bool has_left_out = false;
  const Window window(mover.from, mover.thread, action.location);
  const Range range = choices(mover, window);
  for (std::size_t index = range.end; index-- > range.begin;) {
    const Move move = moves_.on(mover.site, window.value(index));
    const bool is_loop_sleep = move.kind == Move::Kind::sleep && moves_.collapses(mover.site);
    if (sleeps == Sleeps::left_out && is_loop_sleep) {
      has_left_out |= window.allows(move, index);
      paths_ |= index == window.newest ? move.next.paths : 0;
      continue;
    }
    if (sleeps == Sleeps::only && !is_loop_sleep) {
      continue;
    }
    if (window.allows(move, index)) {
      try_move(mover, move, index, false);
    }
    if (action.may_fail_spuriously) {
      if (const std::optional<Move> failure = moves_.spurious_on(mover.site, window.value(index))) {
        try_move(mover, *failure, index, true);
      }
    }
    // A wait that could sleep may return at once too.
    if (move.kind == Move::Kind::sleep && index == window.newest && !is_loop_sleep) {
      try_move(mover, {.kind = Move::Kind::proceed, .next = move.next}, index, true);
    }
  }
  return has_left_out;
}

void Stepper::try_move(const Mover& mover, const Move& move, std::size_t index, bool is_spurious) {
  const LocationId location = automaton_.action(mover.site).location;
  const Window window(mover.from, mover.thread, location);
  if (move.kind == Move::Kind::blocked) {
    // The machine is not asked, and only the newest message is sure to be allowed.
    paths_ |= index == window.newest ? move.next.paths : 0;
    return;
  }
  begin(mover);
  if (!make_move(mover.thread, move, index, is_spurious || move.kind == Move::Kind::proceed)) {
    return;
  }
  const Value value = knowledge_.value(location, window.value(index));
  const bool may_be_read = may_only_duplicate(layout_, value, move);
  const bool is_read = may_be_read && reductions_.futile_reads &&
                       changes_nothing(automaton_, mover.site, value, move) &&
                       left_duplicate(next_, location, index);
  if (!is_read) {
    end(mover, window.timing(index, is_spurious));
  }
  // A replay offers both forms, since it must accept whichever the search chose.
  if (is_read || (may_be_read && !reductions_.futile_reads && lists_steps_)) {
    begin(mover);
    make_move(mover.thread, {.kind = Move::Kind::read, .order = move.order, .next = move.next}, index, true);
    end(mover, window.timing(index, is_spurious));
  }
}

void Stepper::begin(const Mover& mover) {
  next_ = mover.from;
  next_.marks.race = {};
  inserted_at_ = absent;
  listed_.steps.clear();
  listed_.retry_state = retry_state_;
  events_.clear();
  enter(mover.thread, mover.site);
}

void Stepper::end(const Mover& mover, Timing timing) {
  run_on(mover.thread);
  check_ordered_guess(next_, knowledge_);
  if (parking_) {
    parking_->make_offers(next_, mover.from, mover.thread, inserted_at_);
  }
  tidy_and_visit(mover, timing);
}

void Stepper::tidy_and_visit(const Mover& mover, Timing timing) {
  if (tidier_) {
    tidier_->tidy(next_, mover.thread);
  }
  mover.visit({next_, timing, events_, listed_});
}

// Adds the results and the eager steps that follow a step.
void Stepper::run_on(ThreadId thread) {
  const State::Thread& runner = next_.threads[thread];
  for (std::size_t count = 0; !runner.asleep_on; ++count) {
    const LocalState local = runner.local;
    if (const Action& action = automaton_.action(local); action.kind == ActionKind::result) {
      run_choiceless(thread, action);
    } else if (count >= most_eager_steps || next_.marks.race.location || !take_eager_step(thread)) {
      return;
    }
    if (runner.local == local) {
      return;
    }
  }
}

bool Stepper::take_eager_step(ThreadId thread) {
  Resumed site{next_.threads[thread].local};
  if (automaton_.action(site.state).kind == ActionKind::call) {
    if (!reductions_.eager_steps || !layout_.is_weak) {
      return false;
    }
    const LocalState caller = site.state;
    site = automaton_.next(caller);
    knowledge_.add_edge({caller, site.state}, thread);
    paths_ |= site.paths;
  }
  const Action& action = automaton_.action(site.state);
  const bool is_early_wake =
      action.kind == ActionKind::wake && !early_wakes_.empty() && early_wakes_[action.location];
  if (is_early_wake || (reductions_.eager_steps && is_eager(layout_, action))) {
    enter(thread, site.state);
    list({thread});
    run_choiceless(thread, action);
    return true;
  }
  if (!may_hurry(thread, site.state)) {
    return false;
  }
  const Window window(next_, thread, action.location);
  if (window.has_stale_choice(moves_, site.state, action)) {
    return false;
  }
  // A step with the newest message is never forbidden.
  if (action.kind == ActionKind::store) {
    enter(thread, site.state);
    return make_store(thread, action, window.newest);
  }
  const ValueId value = window.value(window.newest);
  const Move move = moves_.on(site.state, value);
  if ((move.kind != Move::Kind::read && move.kind != Move::Kind::update) ||
      moves_.spurious_on(site.state, value) ||
      may_only_duplicate(layout_, knowledge_.value(action.location, value), move)) {
    return false;
  }
  enter(thread, site.state);
  return make_move(thread, move, window.newest, false);
}

// Whether the other threads leave an atomic access free to run at once.
bool Stepper::may_hurry(ThreadId thread, LocalState site) {
  const Action& action = automaton_.action(site);
  if ((access_kinds(action) & ~access::futex) == 0) {
    return false;
  }
  if (layout_.slot_of[action.location] == absent) {
    return reductions_.eager_steps && layout_.is_ordered[action.location] != 0;
  }
  // A collapsed loop may begin with a load and end with a write.
  const bool only_reads = action.kind == ActionKind::load && !moves_.collapses(site);
  return reductions_.uncontended_steps &&
         is_uncontended(next_, thread, action.location, only_reads, *lookahead_);
}

// Begins the pending call, if there is one.
void Stepper::enter(ThreadId thread, LocalState site) {
  const LocalState local = std::exchange(next_.threads[thread].local, site);
  if (local == site) {
    return;
  }
  const Action& call = automaton_.action(local);
  events_.push_back(&call);
  if (monitor_ != nullptr) {
    const Word* record = next_.record(thread);
    next_.marks.history = monitor_->after_call(next_.marks.history, thread, call.call,
                                               {record + layout_.view.clock, record + layout_.view.tokens});
  }
}

bool Stepper::make_store(ThreadId thread, const Action& action, std::size_t index) {
  const std::uint32_t staleness = Window(next_, thread, action.location).staleness(index);
  const ValueId value = knowledge_.add_value(action.location, action.operand);
  if (!machine_.store(next_, thread, action.location, index, value, action.order)) {
    return false;
  }
  list({thread, staleness});
  if (staleness > 0) {
    inserted_at_ = layout_.slot_of[action.location];
  }
  if (guards_ != nullptr) {
    guards_->after_store(next_, thread, action.location, action.order, staleness == 0);
  }
  advance(thread, automaton_.next(next_.threads[thread].local));
  return true;
}

bool Stepper::make_move(ThreadId thread, const Move& move, std::size_t index, bool is_alternative) {
  const LocalState site = next_.threads[thread].local;
  const LocationId location = automaton_.action(site).location;
  const Window window(next_, thread, location);
  const std::uint32_t staleness = window.staleness(index);
  const bool updates = move.kind == Move::Kind::update;
  const bool reads = updates || move.kind == Move::Kind::read || move.reads_first;
  if (lists_steps_) {
    listed_.add_move(automaton_, moves_, site, move, knowledge_.value(location, window.value(index)),
                     {thread, staleness, is_alternative});
  }
  is_approximate_ |= move.is_approximate;
  if (move.is_fenced) {
    make_fence(thread, Order::seq_cst);
    if (index < Window(next_, thread, location).oldest) {
      return false;
    }
  }
  if (move.steps_before > 0 && reads) {
    knowledge_.add_access(
        {.kind = updates ? ActionKind::update : ActionKind::load, .order = move.order, .location = location});
  }
  if (updates ? !machine_.update(next_, thread, location, index, knowledge_.add_value(location, move.written),
                                 move.order)
              : reads && !machine_.load(next_, thread, location, index, move.order)) {
    return false;
  }
  if (move.kind == Move::Kind::sleep) {
    next_.threads[thread].asleep_on = MaybeLocation(location);
  }
  Resumed next = move.next;
  if (reductions_.loop_heads && loop_heads_.keeps(site, move)) {
    next.state = site;
  } else {
    listed_.retry_state.reset();
  }
  advance(thread, next, updates ? move.order : Order::plain);
  if (updates && staleness > 0) {
    inserted_at_ = layout_.slot_of[location];
  }
  if (updates && guards_ != nullptr) {
    guards_->after_update(next_, thread, location, move.order, staleness == 0);
  }
  return true;
}

void Stepper::make_fence(ThreadId thread, Order order) {
  Machine::fence(next_, thread, order);
  Guards::after_fence(next_, thread, order);
}

// Loads and stores come here only for cells.
void Stepper::run_choiceless(ThreadId thread, const Action& action) {
  Reply reply;
  switch (action.kind) {
    case ActionKind::load:
      reply.value = knowledge_.value(action.location, next_.cell(action.location));
      machine_.load(next_, thread, action.location, 0, action.order);
      break;
    case ActionKind::store:
      machine_.store(next_, thread, action.location, 0, knowledge_.add_value(action.location, action.operand),
                     action.order);
      break;
    case ActionKind::fence:
      make_fence(thread, action.order);
      break;
    case ActionKind::wake:
      Machine::wake(next_, thread, action.location);
      break;
    case ActionKind::result:
      events_.push_back(&action);
      if (monitor_ != nullptr) {
        next_.marks.history = monitor_->after_result(next_.marks.history, thread, action.operand);
      }
      if (layout_.has_clocks() && ++next_.record(thread)[layout_.view.clock + thread] == 0) {
        throw LimitReached("reached the limit of 65535 operations by one thread");
      }
      break;
    default:
      return;
  }
  advance(thread, automaton_.next(next_.threads[thread].local, reply));
}

void Stepper::advance(ThreadId thread, Resumed next, Order update_order) {
  knowledge_.add_edge({next_.threads[thread].local, next.state, update_order}, thread);
  next_.threads[thread].local = next.state;
  paths_ |= next.paths;
}

void Stepper::list(const Step& step) {
  if (lists_steps_) {
    listed_.steps.push_back(step);
  }
}

}  // namespace pinproof::checker
