#include "checker/reductions/shadowed_stores.hpp"

#include <utility>

namespace pinproof::checker {
namespace {

// Whether a reader inherits the same from messages `index` and `index + 1`, once they share a position.
bool give_readers_the_same(const State& state, Slot slot, std::size_t index) {
  const Layout& layout = state.layout();
  const Word* earlier = state.message(slot, index);
  const Word* later = state.message(slot, index + 1);
  const auto merged = [&](Word position) { return position == index + 1 ? index : position; };
  // Views and reaches are runs of position vectors.
  const auto has_same_positions = [&](std::size_t begin, std::size_t words) {
    for (std::size_t offset = 0; offset < words; ++offset) {
      const Word one = earlier[begin + offset];
      const Word other = later[begin + offset];
      if (one != other && (offset % layout.slots() != slot || merged(one) != merged(other))) {
        return false;
      }
    }
    return true;
  };
  constexpr std::size_t view = Layout::Message::view;
  return has_same_positions(view, layout.view.clock) &&
         has_same_positions(layout.message.reader_sources, layout.fence_reach_words()) &&
         std::equal(earlier + view + layout.view.clock, earlier + view + layout.view.words,
                    later + view + layout.view.clock);
}

}  // namespace

ShadowedStores::ShadowedStores(const Knowledge& knowledge, const Layout& layout, const Lookahead& lookahead,
                               Moves& moves)
    : knowledge_(knowledge),
      lookahead_(lookahead),
      moves_(moves),
      readers_(layout.slots()),
      stores_first_(lookahead.row_count() * layout.slots()) {
  const std::size_t slots = layout.slots();
  Automaton& automaton = knowledge.automaton();
  std::fill_n(stores_first_.begin(), slots, 1);
  for (const LocalState state : knowledge.states()) {
    const Action& action = automaton.action(state);
    const Slot slot = has_location(action.kind) ? layout.slot_of[action.location] : absent;
    if (slot != absent && reads_value(action.kind)) {
      readers_[slot].states.push_back(state);
    } else if (slot != absent && action.kind == ActionKind::store) {
      stores_first_[lookahead.row(state) * slots + slot] = 1;
    }
  }
  lookahead.propagate(knowledge, [&](Lookahead::Row from, Lookahead::Row to, const Knowledge::Edge& edge) {
    const Slot updated = edge.updates() ? layout.slot_of[automaton.action(edge.from).location] : absent;
    bool grew = false;
    for (Slot slot = 0; slot < slots; ++slot) {
      grew |= slot != updated &&
              include_bits(&stores_first_[from * slots + slot], &stores_first_[to * slots + slot], 1);
    }
    return grew;
  });
}

void ShadowedStores::forget(State& state) {
  // Merging two positions of one slot can make two views of another equal.
  bool has_forgotten = true;
  while (std::exchange(has_forgotten, false) && state.extra_before.back() > 0) {
    for (Slot slot = 0; slot < readers_.size(); ++slot) {
      close_dead_gaps(state, slot);
      for (std::size_t index = state.message_count(slot) - 1; index-- > 0;) {
        if (is_shadowed(state, slot, index)) {
          state.remove_message(slot, index);
          has_forgotten = true;
        }
      }
    }
  }
}

void ShadowedStores::close_dead_gaps(State& state, Slot slot) {
  const auto may_store_behind = [&](std::size_t index) {
    for (ThreadId thread = 0; thread < state.threads.size(); ++thread) {
      if (state.position(thread, slot) <= index &&
          stores_first_[lookahead_.row(state.threads[thread].local) * readers_.size() + slot] != 0) {
        return true;
      }
    }
    return false;
  };
  for (std::size_t index = 0; index + 1 < state.message_count(slot); ++index) {
    if (state.is_closed(slot, index)) {
      continue;
    }
    if (may_store_behind(index) || (uses(slot, state.value(slot, index)) & use::write_behind) != 0) {
      return;
    }
    state.message(slot, index)[Layout::Message::closed] = 1;
  }
}

bool ShadowedStores::is_shadowed(const State& state, Slot slot, std::size_t index) {
  if (!state.is_closed(slot, index)) {
    return false;
  }
  const ValueId value = state.value(slot, index);
  const Uses possible = uses(slot, value) & (use::read | (index >= state.wake_floor(slot) ? use::sleep : 0));
  if (possible == 0) {
    return true;
  }
  return (unmatched_uses(slot, value, state.value(slot, index + 1)) & possible) == 0 &&
         ((possible & use::read) == 0 || give_readers_the_same(state, slot, index));
}

Uses ShadowedStores::uses(Slot slot, ValueId value) {
  Readers& readers = readers_[slot];
  if (value >= readers.uses.size()) {
    readers.uses.resize(value + 1);
  }
  std::optional<Uses>& known = readers.uses[value];
  if (!known) {
    Uses found = 0;
    for (auto state = readers.states.begin(); state != readers.states.end() && !readers.is_opaque; ++state) {
      found |= uses_of(moves_, *state, value);
      readers.is_opaque = knowledge_.gives_up(*state, moves_.on(*state, value).next.state);
    }
    known = readers.is_opaque ? use::read | use::write_behind | use::sleep : found;
  }
  return *known;
}

bool ShadowedStores::sleep_alike(LocalState state, const Move& one, const Move& other) {
  const ThreadId thread = knowledge_.thread_of(state);
  return other.kind == Move::Kind::sleep && moves_.collapses(state) &&
         knowledge_.calls(thread, one.next.state) == knowledge_.calls(thread, other.next.state);
}

Uses ShadowedStores::unmatched_uses(Slot slot, ValueId value, ValueId next) {
  if (value == next) {
    return 0;
  }
  Readers& readers = readers_[slot];
  if (const auto found = readers.unmatched_uses.find({value, next}); found != readers.unmatched_uses.end()) {
    return found->second;
  }
  uses(slot, next);
  if (readers.is_opaque) {
    return use::read | use::sleep;
  }
  Uses unmatched = 0;
  for (const LocalState state : readers.states) {
    const Move move = moves_.on(state, value);
    const Move instead = moves_.on(state, next);
    if (move.kind == Move::Kind::sleep && !sleep_alike(state, move, instead)) {
      unmatched |= use::sleep;
    }
    const bool reads_alike = instead.kind == Move::Kind::read && instead.order == move.order &&
                             instead.is_fenced == move.is_fenced && instead.next.state == move.next.state &&
                             instead.next.paths == move.next.paths;
    // A weak compare-exchange fails spuriously on one value only.
    if ((move.kind == Move::Kind::read && !reads_alike) || moves_.spurious_on(state, value)) {
      // No sleep can make the message shadowed now.
      unmatched = use::read | use::sleep;
      break;
    }
  }
  return readers.unmatched_uses[{value, next}] = unmatched;
}

}  // namespace pinproof::checker
