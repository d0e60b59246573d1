#include "checker/reductions/symmetry.hpp"

#include <array>
#include <bit>
#include <map>
#include <numeric>

#include "checker/memory/races.hpp"

namespace pinproof::checker {
namespace {

// Abseil's hashes differ from run to run, and the count of states must not.
std::uint64_t mix(std::uint64_t hash, std::uint64_t more) {
  constexpr std::uint64_t golden_ratio = 0x9E37'79B9'7F4A'7C15;
  return std::rotl((hash ^ more) * golden_ratio, 29) + golden_ratio;
}

std::uint64_t mix_words(std::uint64_t hash, const Word* words, std::size_t count) {
  constexpr std::size_t chunk_words = sizeof hash / sizeof(Word);
  std::uint64_t sum = 0;
  std::size_t index = 0;
  for (; index + chunk_words <= count; index += chunk_words) {
    std::uint64_t chunk = 0;
    std::memcpy(&chunk, words + index, sizeof chunk);
    sum = std::rotl(sum, 7) * 5 + chunk;
  }
  for (; index < count; ++index) {
    sum = std::rotl(sum, 7) * 5 + words[index];
  }
  return mix(hash, sum);
}

template <class Visit>
void for_each_live_token(const State& state, Visit visit) {
  for (std::size_t word = 0; word < state.layout().token_words(); ++word) {
    for (unsigned bits = state.live_tokens()[word]; bits != 0; bits &= bits - 1) {
      visit(word * bits_per_word + std::countr_zero(bits));
    }
  }
}

}  // namespace

ThreadOrder identity_order(ThreadId threads) {
  ThreadOrder order(threads);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

ThreadClasses classes_of(std::span<const std::uint32_t> keys) {
  std::map<std::uint32_t, std::vector<ThreadId>> by_key;
  for (ThreadId thread = 0; thread < keys.size(); ++thread) {
    by_key[keys[thread]].push_back(thread);
  }
  ThreadClasses classes;
  for (auto& [key, members] : by_key) {
    if (members.size() > 1) {
      classes.push_back(std::move(members));
    }
  }
  return classes;
}

ThreadClasses interchangeable_threads(Program& program) {
  std::vector<LocalState> starts(program.thread_count());
  for (ThreadId thread = 0; thread < starts.size(); ++thread) {
    starts[thread] = program.start(thread).state;
  }
  return classes_of(starts);
}

void for_each_arrangement(const ThreadClasses& classes, std::span<const LocalState> locals,
                          absl::FunctionRef<bool(const ThreadOrder&)> visit) {
  ThreadOrder order = identity_order(static_cast<ThreadId>(locals.size()));
  ThreadClasses arranged = classes;
  const auto advance = [&](std::vector<ThreadId>& members) {
    return std::ranges::next_permutation(members, {}, [&](ThreadId thread) { return locals[thread]; }).found;
  };
  // The classes count like the digits of a number.
  while (visit(order) && std::ranges::any_of(arranged, advance)) {
    for (std::size_t index = 0; index < classes.size(); ++index) {
      for (std::size_t rank = 0; rank < classes[index].size(); ++rank) {
        order[classes[index][rank]] = arranged[index][rank];
      }
    }
  }
}

Symmetry::Symmetry(const Layout& layout, ThreadClasses classes)
    : layout_(layout),
      classes_(std::move(classes)),
      previous_(identity_order(layout.threads)),
      owners_(token_owners(layout)),
      order_(previous_),
      renamed_(layout),
      record_hashes_(layout.threads),
      token_hashes_(layout.threads),
      new_names_(previous_) {
  for (const std::vector<ThreadId>& members : classes_) {
    for (std::size_t rank = 1; rank < members.size(); ++rank) {
      previous_[members[rank]] = members[rank - 1];
    }
  }
  // The hashes of the threads that are in no class stay as they are.
  std::ranges::transform(order_, record_hashes_.begin(), [](ThreadId thread) { return mix(1, thread); });
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): the overload for a temporary is deleted.
const State& Symmetry::canonical(const State& state, ThreadId mover) {
  mover_ = mover;
  has_renamed_ = false;
  if (classes_.empty()) {
    return state;
  }
  hash_threads(state);
  for (const std::vector<ThreadId>& members : classes_) {
    keys_.clear();
    for (const ThreadId thread : members) {
      const Key key{state.threads[thread].local, record_hashes_[thread] + token_hashes_[thread],
                    thread != mover, thread};
      // One step leaves most threads in order.
      keys_.insert(keys_.empty() || keys_.back() < key ? keys_.end() : std::ranges::upper_bound(keys_, key),
                   key);
    }
    for (std::size_t rank = 0; rank < members.size(); ++rank) {
      order_[members[rank]] = keys_[rank].thread;
      new_names_[keys_[rank].thread] = members[rank];
      has_renamed_ |= keys_[rank].thread != members[rank];
    }
  }
  mover_ = new_names_[mover];
  if (!has_renamed_) {
    return state;
  }
  rename(state);
  return renamed_;
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

void Symmetry::hash_threads(const State& state) {
  for (const std::vector<ThreadId>& members : classes_) {
    for (const ThreadId thread : members) {
      std::uint64_t hash = 0;
      for (const std::uint32_t field :
           std::bit_cast<std::array<std::uint32_t, sizeof(State::Thread) / 4>>(state.threads[thread])) {
        hash = hash * 0x10001 + field;
      }
      const Word* record = state.record(thread);
      for (std::size_t view = 0; view < layout_.thread.own; view += layout_.view.words) {
        hash = mix_words(hash, record + view, layout_.view.tokens);
      }
      record_hashes_[thread] = mix_words(hash, record + layout_.thread.own, layout_.access_reach_words());
    }
  }
  std::ranges::fill(token_hashes_, 0);
  for_each_live_token(state, [&](std::size_t token) { hash_token(state, token); });
}

// A token is known by its kind, and by what its owner and its holders look like.
void Symmetry::hash_token(const State& state, std::size_t token) {
  const ThreadId owner = owners_[token];
  const bool is_owned = owner != layout_.threads;
  std::uint64_t hash = is_owned ? mix(record_hashes_[owner], token - owner) : mix(0, token);
  holders_.clear();
  for (ThreadId thread = 0; thread < layout_.threads; ++thread) {
    for (std::size_t view = 0; view < layout_.thread.own; view += layout_.view.words) {
      if (has_token(state.record(thread) + view + layout_.view.tokens, token)) {
        holders_.emplace_back(thread, view);
        hash += mix(record_hashes_[thread], view);
      }
    }
  }
  for (std::size_t offset = 0; offset < state.messages.size(); offset += layout_.message.words) {
    if (has_token(state.messages.data() + offset + Layout::Message::view + layout_.view.tokens, token)) {
      hash += mix(2, offset);
    }
  }
  for (const auto& [thread, view] : holders_) {
    token_hashes_[thread] += mix(hash, view);
  }
  if (is_owned) {
    token_hashes_[owner] += mix(~hash, 0);
  }
}

void Symmetry::rename(const State& state) {
  renamed_ = state;
  for (ThreadId thread = 0; thread < layout_.threads; ++thread) {
    if (order_[thread] != thread) {
      renamed_.threads[thread] = state.threads[order_[thread]];
      std::copy_n(state.record(order_[thread]), layout_.thread.words, renamed_.record(thread));
    }
  }
  if (State::Race& race = renamed_.marks.race; race.location && race.rival_thread < layout_.threads) {
    race.rival_thread = static_cast<std::uint16_t>(new_names_[race.rival_thread]);
  }
  rename_tokens(state);
}

void Symmetry::rename_tokens(const State& state) {
  moved_tokens_.clear();
  for_each_live_token(state, [&](std::size_t token) {
    if (const ThreadId owner = owners_[token]; owner != layout_.threads && new_names_[owner] != owner) {
      moved_tokens_.emplace_back(token, token - owner + new_names_[owner]);
    }
  });
  if (moved_tokens_.empty()) {
    return;
  }
  const auto move_tokens = [&](Word* tokens) {
    arrivals_.clear();
    for (const auto& [from, to] : moved_tokens_) {
      if (has_token(tokens, from)) {
        tokens[from / bits_per_word] ^= 1U << (from % bits_per_word);
        arrivals_.push_back(to);
      }
    }
    for (const std::size_t token : arrivals_) {
      add_token(tokens, token);
    }
  };
  move_tokens(renamed_.live_tokens());
  renamed_.for_each_view([&](Word* view) { move_tokens(view + layout_.view.tokens); });
}

bool Symmetry::repeats_previous(const State& state, ThreadId thread) {
  const ThreadId other = previous_[thread];
  if (other == thread || state.threads[thread] != state.threads[other]) {
    return false;
  }
  bool owns_token = false;
  for_each_live_token(
      state, [&](std::size_t token) { owns_token |= owners_[token] == thread || owners_[token] == other; });
  if (!owns_token) {
    return std::equal(state.record(thread), state.record(thread) + layout_.thread.words, state.record(other));
  }
  std::iota(order_.begin(), order_.end(), 0);
  std::swap(order_[thread], order_[other]);
  new_names_ = order_;
  rename(state);
  return renamed_.records == state.records && renamed_.messages == state.messages;
}

}  // namespace pinproof::checker
