#include "checker/memory/races.hpp"

#include <array>

namespace pinproof::checker {
namespace {

AccessKinds conflicts_of(AccessKinds kind) {
  switch (kind) {
    case access::plain_write:
      return access::plain | access::atomic_read | access::atomic_write;
    case access::plain_read:
      return access::write;
    case access::atomic_write:
      return access::plain;
    default:
      return access::plain_write;
  }
}

// Calls visit(token, kind, owner) for each of a location's tokens. Plain writes have no one owner.
template <class Visit>
void for_each_token(const Layout& layout, LocationId location, Visit visit) {
  std::size_t token = layout.first_token[location];
  visit(token++, access::plain_write, layout.threads);
  for (const AccessKinds kind : {access::plain_read, access::atomic_read, access::atomic_write}) {
    if ((layout.usage.locations[location] & kind) != 0) {
      for (ThreadId owner = 0; owner < layout.threads; ++owner) {
        visit(token++, kind, owner);
      }
    }
  }
}

void retire(State& state, std::size_t token) {
  keep_only_tokens(state, token / bits_per_word, static_cast<Word>(~(1U << (token % bits_per_word))));
}

}  // namespace

std::size_t token_count(AccessKinds location_usage, ThreadId threads) {
  if ((location_usage & access::plain) == 0 || (location_usage & access::write) == 0) {
    return 0;
  }
  std::size_t count = 1;
  for (const AccessKinds kind : {access::plain_read, access::atomic_read, access::atomic_write}) {
    count += (location_usage & kind) != 0 ? threads : 0;
  }
  return count;
}

void record_access(State& state, ThreadId thread, LocationId location, AccessKinds kind) {
  const Layout& layout = state.layout();
  if (layout.first_token[location] == absent) {
    return;
  }
  kind = layout.is_ordered[location] != 0 ? as_plain(kind) : kind;
  Word* held = state.record(thread) + layout.view.tokens;
  const AccessKinds conflicts = conflicts_of(kind);
  std::size_t own_token = absent;
  for_each_token(layout, location, [&](std::size_t token, AccessKinds token_kind, ThreadId owner) {
    if (token_kind == kind && (owner == thread || kind == access::plain_write)) {
      own_token = token;
    }
    if (!has_token(state.live_tokens(), token)) {
      return;
    }
    const bool is_held = has_token(held, token);
    if (!is_held && (conflicts & token_kind) != 0) {
      state.marks.race = {MaybeLocation(location), token_kind, static_cast<std::uint16_t>(owner)};
    }
    if (token == own_token || (is_held && (conflicts_of(token_kind) & ~conflicts) == 0)) {
      retire(state, token);
    }
  });
  // Absent only for a kind of access that the layout did not foresee, and then the pass is repeated.
  if (own_token != absent) {
    add_token(state.live_tokens(), own_token);
    add_token(held, own_token);
  }
}

void keep_only_tokens(State& state, std::size_t word, Word kept) {
  if (Word& live = state.live_tokens()[word]; (live & ~kept) != 0) {
    live &= kept;
    const std::size_t offset = state.layout().view.tokens + word;
    state.for_each_view([&](Word* view) { view[offset] &= kept; });
  }
}

std::vector<ThreadId> token_owners(const Layout& layout) {
  std::vector<ThreadId> owners;
  for (LocationId location = 0; location < layout.first_token.size(); ++location) {
    if (layout.first_token[location] != absent) {
      for_each_token(layout, location,
                     [&](std::size_t, AccessKinds, ThreadId owner) { owners.push_back(owner); });
    }
  }
  return owners;
}

void add_conflicting_tokens(const Layout& layout, LocationId location, AccessKinds kinds, Word* mask) {
  if (layout.first_token[location] == absent) {
    return;
  }
  kinds = layout.is_ordered[location] != 0 ? as_plain(kinds) : kinds;
  for_each_token(layout, location, [&](std::size_t token, AccessKinds token_kind, ThreadId) {
    if ((conflicts_of(token_kind) & kinds) != 0) {
      add_token(mask, token);
    }
  });
}

}  // namespace pinproof::checker
