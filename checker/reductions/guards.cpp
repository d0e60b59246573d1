#include "checker/reductions/guards.hpp"

namespace pinproof::checker {
namespace {

void end_holds(State& state, LocationId location) {
  for (State::Thread& thread : state.threads) {
    if (thread.holds == MaybeLocation(location)) {
      thread.holds = {};
      thread.is_hold_fenced = 0;
    }
  }
}

}  // namespace

Guards::Guards(Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead)
    : knowledge_(knowledge), lookahead_(lookahead), guard_of_(layout.slot_of.size(), absent) {
  for (const Knowledge::Edge& edge : knowledge.edges()) {
    const LocationId location = knowledge.automaton().action(edge.from).location;
    if (acquires(edge.update_order) && !is_guard(location) && layout.slot_of[location] != absent &&
        knowledge.stands(Guess::sealed, location)) {
      guard_of_[location] = slots_.size();
      slots_.push_back(layout.slot_of[location]);
    }
  }
}

std::size_t Guards::passed_by(const Knowledge::Edge& edge) const {
  return acquires(edge.update_order) ? guard_of_[knowledge_.automaton().action(edge.from).location] : absent;
}

void Guards::after_update(State& state, ThreadId thread, LocationId location, Order order,
                          bool is_newest) const {
  if (!is_guard(location)) {
    return;
  }
  end_holds(state, location);
  State::Thread& writer = state.threads[thread];
  const Lookahead::Row row = lookahead_.row(writer.local);
  // A hold that no store can follow would only tell equal states apart.
  const bool may_store =
      row == 0 || (lookahead_.next_uses(row, state.layout().slot_of[location], 0) & use::overwrite) != 0;
  if (acquires(order) && is_newest && may_store) {
    writer.holds = MaybeLocation(location);
    writer.is_hold_fenced = 0;
  }
}

void Guards::after_store(State& state, ThreadId thread, LocationId location, Order order,
                         bool is_newest) const {
  if (!is_guard(location)) {
    return;
  }
  const State::Thread& writer = state.threads[thread];
  const bool is_released = releases(order) || (order != Order::plain && writer.is_hold_fenced != 0);
  const bool is_sealed = writer.holds == MaybeLocation(location) && is_newest && is_released;
  // A plan that did not know of this store saw no need to note the hold. The next one will check again.
  if (!is_sealed && lookahead_.row(writer.local) != 0) {
    knowledge_.refute(Guess::sealed, location);
  }
  end_holds(state, location);
}

void Guards::after_fence(State& state, ThreadId thread, Order order) {
  if (state.threads[thread].holds && releases(order)) {
    state.threads[thread].is_hold_fenced = 1;
  }
}

}  // namespace pinproof::checker
