#include "checker/reductions/loop_collapse.hpp"

#include <array>
#include <utility>

#include "checker/reductions/futile_reads.hpp"

namespace pinproof::checker {
namespace {

constexpr std::size_t longest_solo_run = 12;

bool is_no_stronger(Order order, Order than) {
  return (!acquires(order) || acquires(than)) && (!releases(order) || releases(than)) &&
         (order != Order::seq_cst || than == Order::seq_cst);
}

bool reads_atomically(const Action& action, LocationId location) {
  return reads_value(action.kind) && action.location == location &&
         (action.kind == ActionKind::wait || action.order != Order::plain);
}

bool has_same_result(const Move& one, const Move& other) {
  // A sleeper wakes in a retry state, and all of those are alike.
  const bool stays_in_loop = one.kind == Move::Kind::blocked || one.kind == Move::Kind::sleep;
  return one.kind == other.kind &&
         (stays_in_loop || (one.written == other.written && one.next.state == other.next.state));
}

bool is_ordered_alike(const Move& run, const Move& from_head) {
  return run.kind == Move::Kind::blocked || run.order == from_head.order ||
         (run.kind == Move::Kind::sleep && !run.reads_first);
}

}  // namespace

bool may_retry(const Knowledge& knowledge, LocalState state) {
  constexpr ValueId sample_size = 48;
  Automaton& automaton = knowledge.automaton();
  const LocationId location = automaton.action(state).location;
  for (ValueId id = 0; id < std::min(sample_size, knowledge.value_count(location)); ++id) {
    const Value value = knowledge.value(location, id);
    const Move move = single_move(automaton, state, value);
    const bool reads_again =
        move.kind != Move::Kind::update && reads_atomically(automaton.action(move.next.state), location);
    if (reads_again || changes_nothing(automaton, state, value, move)) {
      return true;
    }
  }
  return false;
}

bool LoopCollapse::is_retry(LocationId location, const Move& move) {
  return move.kind != Move::Kind::update && reads_atomically(automaton_.action(move.next.state), location);
}

std::optional<Move> LoopCollapse::solo_run(LocalState state, Value value) {
  const LocationId location = automaton_.action(state).location;
  std::array<LocalState, longest_solo_run> visited{};
  std::optional<Order> strongest_read;
  PathSet paths = 0;
  for (std::size_t steps = 0; steps < longest_solo_run; ++steps) {
    visited[steps] = state;
    Move move = single_move(automaton_, state, value);
    move.steps_before = static_cast<std::uint8_t>(steps);
    paths = move.next.paths |= paths;
    const bool is_wait = move.kind == Move::Kind::sleep || move.kind == Move::Kind::proceed;
    if (is_wait && !is_retry(location, move)) {
      return std::nullopt;
    }
    if (move.kind == Move::Kind::sleep) {
      move.reads_first = strongest_read.has_value();
      move.order = strongest_read.value_or(Order::plain);
      return move;
    }
    const auto seen = std::span(visited).first(steps + 1);
    const bool is_back = std::ranges::find(seen, move.next.state) != seen.end();
    if (is_back && (move.kind != Move::Kind::update || move.written == value)) {
      return is_wait || is_deletable(layout_, location, move) ? std::optional(Move{.next = move.next})
                                                              : std::nullopt;
    }
    if (!is_retry(location, move)) {
      return is_no_stronger(strongest_read.value_or(Order::relaxed), move.order) ? std::optional(move)
                                                                                 : std::nullopt;
    }
    if (!is_wait && (!strongest_read || is_no_stronger(*strongest_read, move.order))) {
      strongest_read = move.order;
    }
    state = move.next.state;
  }
  return std::nullopt;
}

bool LoopCollapse::collapses(LocalState state) {
  if (state >= decisions_.size()) {
    decisions_.resize(state + 1);
  }
  if (!decisions_[state]) {
    decisions_[state] = decide(state);
  }
  return *decisions_[state];
}

bool LoopCollapse::decide(LocalState head) {
  const LocationId location = automaton_.action(head).location;
  if (!reads_atomically(automaton_.action(head), location) ||
      (layout_.usage.locations[location] & access::plain) != 0 || !may_retry(knowledge_, head)) {
    return false;
  }
  const std::uint32_t setting =
      (layout_.has_clocks() ? 1U : 0U) | (layout_.has_clocks() && layout_.usage.fences != 0 ? 2U : 0U);
  Knowledge::LoopCheck check = std::exchange(knowledge_.loop_check(head), {});
  if (check.states.empty() || check.setting != setting) {
    check = {.setting = setting, .states = {head}, .has_state = {head}};
  }
  if (!check.has_failed && check.values < knowledge_.value_count(location)) {
    check.has_failed = !extend(check, location);
  }
  // The wait alone could sleep on a message that seq_cst order forbids the run's load to read.
  const bool collapses = !check.has_failed && !(check.sleeps && layout_.has_reaches());
  knowledge_.loop_check(head) = std::move(check);
  return collapses;
}

// Tries the states that were checked before on the new values, and new retry states on all.
bool LoopCollapse::extend(Knowledge::LoopCheck& check, LocationId location) {
  const ValueId value_count = knowledge_.value_count(location);
  std::vector<Move> from_head;
  for (ValueId id = 0; id < value_count; ++id) {
    const std::optional<Move> run = solo_run(check.states.front(), knowledge_.value(location, id));
    if (!run) {
      return false;
    }
    from_head.push_back(*run);
    check.sleeps |= run->kind == Move::Kind::sleep;
  }

  // A loop that carries only the last value read has a few states for each value. One that counts its
  // rounds has no end of them.
  const std::size_t most_retry_states = 16 + 4 * std::size_t{value_count};
  const std::size_t checked_before = check.states.size();
  std::vector<LocalState> retries;
  for (std::size_t index = 0; index < check.states.size(); ++index) {
    retries.clear();
    for (ValueId id = index < checked_before ? check.values : 0; id < value_count; ++id) {
      const Value value = knowledge_.value(location, id);
      const std::optional<Move> run = solo_run(check.states[index], value);
      if (!run || !agrees_with_head(*run, from_head[id]) ||
          !add_retries(check.states[index], value, retries)) {
        return false;
      }
      check.is_uniform &= is_ordered_alike(*run, from_head[id]);
      check.paths_of_head_alone |= from_head[id].next.paths & ~run->next.paths;
    }
    std::ranges::copy_if(retries, std::back_inserter(check.states),
                         [&](LocalState retry) { return check.has_state.insert(retry).second; });
    if (check.states.size() > most_retry_states) {
      return false;
    }
    automaton_.budget().spend(value_count);
  }
  check.values = value_count;
  return true;
}

bool LoopCollapse::agrees_with_head(const Move& run, const Move& from_head) const {
  const bool ends_loop = run.kind == Move::Kind::read || run.kind == Move::Kind::update;
  const bool loses_precedence = layout_.has_clocks() && from_head.order != run.order;
  return has_same_result(run, from_head) &&
         (!ends_loop || (!loses_precedence && is_no_stronger(from_head.order, run.order)));
}

bool LoopCollapse::add_retries(LocalState state, Value value, std::vector<LocalState>& retries) {
  const Action& action = automaton_.action(state);
  const auto add_retry = [&](const Move& move) {
    retries.push_back(move.next.state);
    return action.kind == ActionKind::wait || is_deletable(layout_, action.location, move);
  };
  if (action.may_fail_spuriously && value == action.expected) {
    const Move failure = spurious_failure(automaton_, state);
    if (!is_retry(action.location, failure) || !add_retry(failure)) {
      return false;
    }
  }
  const Move first = single_move(automaton_, state, value);
  return !is_retry(action.location, first) || add_retry(first);
}

}  // namespace pinproof::checker
