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

bool has(const Word* tokens, std::size_t token) {
  return ((tokens[token / bits_per_word] >> (token % bits_per_word)) & 1U) != 0;
}

void add(Word* tokens, std::size_t token) {
  tokens[token / bits_per_word] |= 1U << (token % bits_per_word);
}

void retire(State& state, std::size_t token) {
  const std::size_t word = token / bits_per_word;
  const auto others = static_cast<Word>(~(1U << (token % bits_per_word)));
  const std::size_t offset = state.layout().view.tokens + word;
  state.live_tokens()[word] &= others;
  state.for_each_view([&](Word* view) { view[offset] &= others; });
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
  Word* held = state.record(thread) + layout.view.tokens;
  const AccessKinds conflicts = conflicts_of(kind);
  std::size_t own_token = absent;
  for_each_token(layout, location, [&](std::size_t token, AccessKinds token_kind, ThreadId owner) {
    if (token_kind == kind && (owner == thread || kind == access::plain_write)) {
      own_token = token;
    }
    if (!has(state.live_tokens(), token)) {
      return;
    }
    const bool is_held = has(held, token);
    if (!is_held && (conflicts & token_kind) != 0) {
      state.marks.race = {MaybeLocation(location), token_kind, static_cast<std::uint16_t>(owner)};
    }
    if (token == own_token || (is_held && (conflicts_of(token_kind) & ~conflicts) == 0)) {
      retire(state, token);
    }
  });
  // Absent only for a kind of access that the layout did not foresee, and then the pass is repeated.
  if (own_token != absent) {
    add(state.live_tokens(), own_token);
    add(held, own_token);
  }
}

void add_conflicting_tokens(const Layout& layout, LocationId location, AccessKinds kinds, Word* mask) {
  if (layout.first_token[location] == absent) {
    return;
  }
  for_each_token(layout, location, [&](std::size_t token, AccessKinds token_kind, ThreadId) {
    if ((conflicts_of(token_kind) & kinds) != 0) {
      add(mask, token);
    }
  });
}

}  // namespace pinproof::checker
