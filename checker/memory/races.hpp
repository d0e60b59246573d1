// Race detection. Each access to a location with plain accesses leaves a token, which travels in views
// along happens-before. An access races when its thread's view lacks a live token that conflicts.
//
// A location has one token for plain writes, and one for each thread and other kind of access. That is
// enough: an access retires the tokens that it holds and that conflict with no more than it does,
// because whoever lacks one of those lacks the new token too.
#pragma once

#include "checker/memory/state.hpp"

namespace pinproof::checker {

std::size_t token_count(AccessKinds location_usage, ThreadId threads);
// By token: its thread, or layout.threads for that of plain writes. A kind's tokens are in the threads'
// order.
std::vector<ThreadId> token_owners(const Layout& layout);

inline bool has_token(const Word* tokens, std::size_t token) {
  return ((tokens[token / bits_per_word] >> (token % bits_per_word)) & 1U) != 0;
}

inline void add_token(Word* tokens, std::size_t token) {
  tokens[token / bits_per_word] |= 1U << (token % bits_per_word);
}

// Retires the other tokens of one word of a token set.
void keep_only_tokens(State& state, std::size_t word, Word kept);

// `kind` is one of access::plain_read, plain_write, atomic_read and atomic_write.
// Sets state.marks.race if the access races.
void record_access(State& state, ThreadId thread, LocationId location, AccessKinds kind);

// Adds to `mask` the location's tokens that conflict with any of `kinds`.
void add_conflicting_tokens(const Layout& layout, LocationId location, AccessKinds kinds, Word* mask);

}  // namespace pinproof::checker
