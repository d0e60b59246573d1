#include "checker/search/state_store.hpp"

#include <bit>

#include "checker/budget.hpp"

namespace pinproof::checker {
namespace {

// A block is eight groups of eight bytes. It packs as a mask of its groups that are not zero; each of
// those packs as a mask of its bytes that are not zero, then those bytes.
constexpr std::size_t fan_out = 8;

char* pack(const std::vector<std::uint64_t>& groups, char* out) {
  for (std::size_t block = 0; block < groups.size(); block += fan_out) {
    char* group_mask = out++;
    unsigned used_groups = 0;
    for (unsigned group = 0; group < fan_out; ++group) {
      std::uint64_t bytes = groups[block + group];
      if (bytes == 0) {
        continue;
      }
      used_groups |= 1U << group;
      char* byte_mask = out++;
      unsigned used_bytes = 0;
      while (bytes != 0) {
        const unsigned byte = std::countr_zero(bytes) / 8U;
        used_bytes |= 1U << byte;
        *out++ = static_cast<char>(bytes >> (8 * byte));
        bytes &= ~(std::uint64_t{0xFF} << (8 * byte));
      }
      *byte_mask = static_cast<char>(used_bytes);
    }
    *group_mask = static_cast<char>(used_groups);
  }
  return out;
}

void unpack(std::string_view packed, std::vector<std::uint64_t>& groups) {
  groups.clear();
  std::size_t next = 0;
  const auto take = [&] { return static_cast<unsigned char>(packed[next++]); };
  while (next < packed.size()) {
    const std::size_t block = groups.size();
    groups.resize(block + fan_out);
    for (unsigned used_groups = take(); used_groups != 0; used_groups &= used_groups - 1) {
      std::uint64_t& bytes = groups[block + std::countr_zero(used_groups)];
      for (unsigned used_bytes = take(); used_bytes != 0; used_bytes &= used_bytes - 1) {
        bytes |= std::uint64_t{take()} << (8 * std::countr_zero(used_bytes));
      }
    }
  }
}

// Calls visit with the bytes of each part. The parts whose size varies come after those that give it.
template <class AnyState, class Visit>
void for_each_fixed_part(AnyState& state, Visit visit) {
  visit(std::span(&state.marks, 1));
  visit(std::span(state.threads));
  visit(std::span(state.extra_before));
  visit(std::span(state.records));
}

}  // namespace

std::pair<StateId, bool> StateStore::insert(const State& state) {
  const auto cell_count = static_cast<std::uint32_t>(state.cells.size());
  const auto for_each_part = [&](auto visit) {
    for_each_fixed_part(state, visit);
    visit(std::span(&cell_count, 1));
    visit(std::span(state.cells));
    visit(std::span(state.messages));
  };
  std::size_t bytes = 0;
  for_each_part([&](auto part) { bytes += part.size_bytes(); });
  const std::size_t block_count = bytes / (fan_out * fan_out) + 1;
  flat_.resize(block_count * fan_out);
  std::fill(flat_.end() - fan_out, flat_.end(), 0);
  auto* out = reinterpret_cast<std::byte*>(flat_.data());
  for_each_part([&](auto part) { out = std::ranges::copy(std::as_bytes(part), out).out; });

  make_room(block_count * (1 + fan_out * (1 + fan_out)));
  char* start = blocks_.back().data() + block_used_;
  const std::string_view packed(start, pack(flat_, start));
  if (size() == std::numeric_limits<StateId>::max()) {
    throw LimitReached("reached the limit of 2^32 states");
  }
  const Entry candidate{size(), static_cast<std::uint32_t>(absl::Hash<std::string_view>{}(packed))};
  packed_.push_back(packed);
  const auto [entry, is_new] = entries_.insert(candidate);
  if (is_new) {
    block_used_ += packed.size();
  } else {
    packed_.pop_back();
  }
  return {entry->id, is_new};
}

void StateStore::load(StateId id, State& into) {
  unpack(packed_[id], flat_);
  const auto* in = reinterpret_cast<const std::byte*>(flat_.data());
  const auto read = [&](auto part) {
    std::copy_n(in, part.size_bytes(), std::as_writable_bytes(part).data());
    in += part.size_bytes();
  };
  for_each_fixed_part(into, read);
  std::uint32_t cell_count = 0;
  read(std::span(&cell_count, 1));
  into.cells.resize(cell_count);
  read(std::span(into.cells));
  into.messages.resize((into.layout().slots() + into.extra_before.back()) * into.layout().message.words);
  read(std::span(into.messages));
}

void StateStore::make_room(std::size_t bytes) {
  if (blocks_.empty() || block_used_ + bytes > blocks_.back().size()) {
    // Most searches are tiny, so blocks start small.
    constexpr std::size_t smallest = 1U << 12U;
    constexpr std::size_t most_doublings = 8;
    blocks_.emplace_back(std::max(2 * bytes, smallest << std::min(blocks_.size(), most_doublings)));
    block_used_ = 0;
  }
}

}  // namespace pinproof::checker
