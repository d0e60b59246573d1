// The newest value of everything that the models store, shared or private, as one array of words.
// Waits test it and the state cache hashes it. What a load returns is Relacy's decision.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "model/engine/relacy_adapter.hpp"

namespace pinproof::model {

// Equal values must have equal bytes, so a stored type may have no padding.
template <class T>
concept Storable = std::is_trivially_copyable_v<T> && std::has_unique_object_representations_v<T>;

template <Storable T>
inline constexpr std::size_t words_in = (sizeof(T) + sizeof(Word) - 1) / sizeof(Word);

class Memory {
 public:
  // Returns the offset of the new value.
  template <Storable T>
  std::size_t allocate(const T& initial) {
    const std::size_t offset = initial_.size();
    initial_.resize(offset + words_in<T>);
    std::memcpy(&initial_[offset], &initial, sizeof(T));
    return offset;
  }

  LocationId add_plain_location() {
    if (location_count_ == max_locations) {
      throw std::length_error("the models use more than max_locations shared locations");
    }
    return location_count_++;
  }

  LocationId add_atomic_location(std::size_t offset) {
    atomics_.push_back({.location = add_plain_location(), .offset = offset});
    return atomics_.back().location;
  }

  void begin_iteration() {
    words_ = initial_;
    for (const AtomicLocation& atomic : atomics_) {
      relacy::create_atomic(atomic.location, words_[atomic.offset]);
    }
  }

  template <Storable T>
  [[nodiscard]] T get(std::size_t offset) const {
    T value;
    std::memcpy(static_cast<void*>(&value), &words_[offset], sizeof(T));
    return value;
  }

  template <Storable T>
  void set(std::size_t offset, const T& value) {
    std::memcpy(&words_[offset], &value, sizeof(T));
  }

  [[nodiscard]] std::span<const Word> words() const { return words_; }

 private:
  struct AtomicLocation {
    LocationId location;
    std::size_t offset;
  };

  std::vector<Word> initial_;
  std::vector<Word> words_;
  std::vector<AtomicLocation> atomics_;
  std::size_t location_count_ = 0;
};

}  // namespace pinproof::model
