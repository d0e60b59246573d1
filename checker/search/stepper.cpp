#include "checker/search/stepper.hpp"

#include "checker/reductions/dead_views.hpp"
#include "checker/reductions/eager_steps.hpp"
#include "checker/reductions/floors.hpp"
#include "checker/reductions/futile_reads.hpp"

namespace pinproof::checker {
namespace {

// The messages of a location that a thread can use. A cell looks like a list of one.
class Window {
 public:
  Window(const State& state, ThreadId thread, LocationId location)
      : state_(state), location_(location), slot_(state.layout().slot_of[location]) {
    if (slot_ != absent) {
      oldest = state.position(thread, slot_);
      newest = state.message_count(slot_) - 1;
    }
  }

  [[nodiscard]] ValueId value(std::size_t index) const {
    return slot_ == absent ? state_.cell(location_) : state_.value(slot_, index);
  }
  [[nodiscard]] bool is_open(std::size_t index) const {
    return index == newest || !state_.is_closed(slot_, index);
  }
  [[nodiscard]] bool allows_sleep(std::size_t index) const {
    return index == newest || index >= state_.wake_floor(slot_);
  }
  [[nodiscard]] std::uint32_t staleness(std::size_t index) const { return newest - index; }

  [[nodiscard]] Timing timing(std::size_t index, bool is_spurious) const {
    if (index != newest) {
      return Timing::stale;
    }
    return is_spurious ? Timing::spurious : Timing::fresh;
  }

  std::size_t oldest = 0;
  std::size_t newest = 0;

 private:
  const State& state_;
  LocationId location_;
  Slot slot_;
};

}  // namespace

Stepper::Stepper(Knowledge& knowledge, const Layout& layout, const Reductions& reductions,
                 HistoryMonitor* monitor, PathSet sought_paths)
    : knowledge_(knowledge),
      automaton_(knowledge.automaton()),
      layout_(layout),
      reductions_(reductions),
      monitor_(monitor),
      moves_(knowledge, layout, reductions, sought_paths),
      next_(layout) {
  if (reductions.floors || reductions.dead_views) {
    lookahead_.emplace(knowledge, layout, moves_);
  }
}

State Stepper::initial_state() {
  State state(layout_);
  for (ThreadId thread = 0; thread < layout_.threads; ++thread) {
    const Resumed start = automaton_.program().start(thread);
    knowledge_.add_state(start.state);
    state.threads[thread].local = start.state;
    paths_ |= start.paths;
  }
  return state;
}

void Stepper::expand(const State& from, ThreadId thread, Visit visit) {
  Mover mover{from, thread, from.threads[thread].local, visit};
  if (from.threads[thread].asleep_on) {
    begin(mover);
    next_.threads[thread].asleep_on = {};
    list({.thread = thread, .is_alternative = true});
    end(mover, Timing::spurious);
    return;
  }
  // A call begins as late as it can, which gives it the most predecessors.
  const bool is_calling = automaton_.action(mover.site).kind == ActionKind::call;
  if (is_calling) {
    const Resumed entered = automaton_.next(mover.site);
    knowledge_.add_edge(mover.site, entered.state);
    paths_ |= entered.paths;
    mover.site = entered.state;
  }
  const Action& action = automaton_.action(mover.site);
  if (action.kind == ActionKind::store) {
    expand_store(mover, action);
  } else if (reads_value(action.kind)) {
    expand_read(mover, action);
  } else if (is_calling || !is_last(action.kind)) {
    begin(mover);
    list({thread});
    run_choiceless(thread, action);
    end(mover, Timing::fresh);
  }
}

void Stepper::expand_store(const Mover& mover, const Action& action) {
  const Window window(mover.from, mover.thread, action.location);
  const ValueId value = knowledge_.add_value(action.location, action.operand);
  for (std::size_t index = window.newest + 1; index-- > window.oldest;) {
    if (!window.is_open(index)) {
      continue;
    }
    begin(mover);
    if (machine_.store(next_, mover.thread, action.location, index, value, action.order)) {
      list({mover.thread, window.staleness(index)});
      advance(mover.thread, automaton_.next(mover.site));
      end(mover, window.timing(index, false));
    }
  }
}

void Stepper::expand_read(const Mover& mover, const Action& action) {
  const Window window(mover.from, mover.thread, action.location);
  for (std::size_t index = window.newest + 1; index-- > window.oldest;) {
    const Move move = moves_.on(mover.site, window.value(index));
    const bool is_possible = (move.kind != Move::Kind::update || window.is_open(index)) &&
                             (move.kind != Move::Kind::sleep || window.allows_sleep(index)) &&
                             (move.kind != Move::Kind::proceed || index == window.newest);
    if (is_possible) {
      try_move(mover, move, index, false);
    }
    if (action.may_fail_spuriously) {
      if (const std::optional<Move> failure = moves_.spurious_on(mover.site, window.value(index))) {
        try_move(mover, *failure, index, true);
      }
    }
    // A wait that could sleep may return at once too.
    if (move.kind == Move::Kind::sleep && index == window.newest && !moves_.collapses(mover.site)) {
      try_move(mover, {.kind = Move::Kind::proceed, .next = move.next}, index, true);
    }
  }
}

void Stepper::try_move(const Mover& mover, const Move& move, std::size_t index, bool is_spurious) {
  const LocationId location = automaton_.action(mover.site).location;
  const Window window(mover.from, mover.thread, location);
  if (move.kind == Move::Kind::blocked) {
    // The machine is not asked, and only the newest message is sure to be allowed.
    paths_ |= index == window.newest ? move.next.paths : 0;
    return;
  }
  const Value value = knowledge_.value(location, window.value(index));
  const auto make = [&](const Move& made, bool is_listed_as_alternative) {
    list_collapsed(mover, made, {mover.thread, window.staleness(index), is_listed_as_alternative}, value);
    advance(mover.thread, made.next);
    end(mover, window.timing(index, is_spurious));
  };

  begin(mover);
  if (!access(mover, move, index)) {
    return;
  }
  // Where futile updates must run for their precedence, spinning would lengthen the list for ever.
  // A replay offers both forms, since it must accept whichever the search chose.
  const bool may_elide = layout_.has_clocks() && move.kind == Move::Kind::update && move.written == value &&
                         move.steps_before == 0 && !layout_.has_reaches() && !releases(move.order);
  const bool elides = may_elide && reductions_.futile_reads && only_duplicates(mover, move, index);
  if (!elides) {
    make(move, is_spurious || move.kind == Move::Kind::proceed);
  }
  if (elides || (may_elide && !reductions_.futile_reads && lists_steps_)) {
    const Move read{.kind = Move::Kind::read, .order = move.order, .next = move.next};
    begin(mover);
    access(mover, read, index);
    make(read, true);
  }
}

bool Stepper::access(const Mover& mover, const Move& move, std::size_t index) {
  const LocationId location = automaton_.action(mover.site).location;
  if (move.steps_before > 0 && (move.kind != Move::Kind::sleep || move.reads_first)) {
    knowledge_.add_access({.kind = move.kind == Move::Kind::update ? ActionKind::update : ActionKind::load,
                           .order = move.order,
                           .location = location});
  }
  switch (move.kind) {
    case Move::Kind::read:
      return machine_.load(next_, mover.thread, location, index, move.order);
    case Move::Kind::update:
      return machine_.update(next_, mover.thread, location, index,
                             knowledge_.add_value(location, move.written), move.order);
    case Move::Kind::sleep:
      next_.threads[mover.thread].asleep_on = MaybeLocation(location);
      return !move.reads_first || machine_.load(next_, mover.thread, location, index, move.order);
    default:
      return true;
  }
}

// Whether the update just made in next_ left a message that nobody could tell from its source.
bool Stepper::only_duplicates(const Mover& mover, const Move& move, std::size_t index) {
  const LocationId location = automaton_.action(mover.site).location;
  const Slot slot = layout_.slot_of[location];
  if (slot == absent || !layout_.is_weak || !changes_nothing(automaton_, mover.site, move.written, move)) {
    return false;
  }
  const Word* source = next_.message(slot, index) + Layout::Message::view;
  return std::equal(source, source + layout_.view.words,
                    next_.message(slot, index + 1) + Layout::Message::view);
}

void Stepper::begin(const Mover& mover) {
  next_ = mover.from;
  next_.marks.race = {};
  steps_.clear();
  LocalState& local = next_.threads[mover.thread].local;
  events_ = {};
  if (local != mover.site) {
    events_.first = automaton_.action(local).call;
  }
  if (events_.first && monitor_ != nullptr) {
    const Word* record = next_.record(mover.thread);
    next_.marks.history = monitor_->after_call(next_.marks.history, mover.thread, *events_.first,
                                               {record + layout_.view.clock, record + layout_.view.tokens});
  }
  local = mover.site;
}

void Stepper::end(const Mover& mover, Timing timing) {
  const State::Thread& thread = next_.threads[mover.thread];
  for (std::size_t count = 0; !thread.asleep_on; ++count) {
    const LocalState local = thread.local;
    const Action& action = automaton_.action(local);
    if (action.kind != ActionKind::result) {
      if (!reductions_.eager_steps || !is_eager(layout_, action) || count >= most_eager_steps ||
          next_.marks.race.location) {
        break;
      }
      list({mover.thread});
    }
    run_choiceless(mover.thread, action);
    if (thread.local == local) {
      break;
    }
  }
  if (reductions_.floors && layout_.is_weak) {
    raise_floors(next_, *lookahead_);
  }
  if (reductions_.dead_views) {
    clear_dead_views(next_, mover.thread, is_last(automaton_.action(thread.local).kind), *lookahead_);
  }
  mover.visit({next_, timing, events_, steps_});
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
      Machine::fence(next_, thread, action.order);
      break;
    case ActionKind::wake:
      Machine::wake(next_, thread, action.location);
      break;
    case ActionKind::result:
      events_.second = action.operand;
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

void Stepper::advance(ThreadId thread, Resumed next) {
  knowledge_.add_edge(next_.threads[thread].local, next.state);
  next_.threads[thread].local = next.state;
  paths_ |= next.paths;
}

void Stepper::list(const Step& step) {
  if (lists_steps_) {
    steps_.push_back(step);
  }
}

void Stepper::list_collapsed(const Mover& mover, const Move& move, const Step& last, Value value) {
  LocalState state = mover.site;
  for (std::size_t count = 0; lists_steps_ && count < move.steps_before; ++count) {
    const Move single = single_move(automaton_, state, value);
    list(single.kind == Move::Kind::proceed ? Step{mover.thread, 0, true}
                                            : Step{mover.thread, last.staleness});
    state = single.next.state;
  }
  list(last);
}

}  // namespace pinproof::checker
