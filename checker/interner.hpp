// Numbers distinct values densely from 0, in the order that they are first seen.
#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <utility>

namespace pinproof::checker {

template <class T>
class Interner {
 public:
  // The value's id, and whether it is new. References to earlier values stay valid.
  std::pair<std::uint32_t, bool> insert(const T& value) { return find_or_add(value); }
  std::pair<std::uint32_t, bool> insert(T&& value) { return find_or_add(std::move(value)); }

  std::uint32_t id(const T& value) { return insert(value).first; }
  std::uint32_t id(T&& value) { return insert(std::move(value)).first; }
  const T& operator[](std::uint32_t index) const { return (*values_)[index]; }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(values_->size()); }

 private:
  template <class Given>
  std::pair<std::uint32_t, bool> find_or_add(Given&& value) {
    if (const auto found = ids_.find(Probe{value}); found != ids_.end()) {
      return {*found, false};
    }
    const auto id = static_cast<std::uint32_t>(values_->size());
    values_->push_back(std::forward<Given>(value));
    ids_.insert(id);
    return {id, true};
  }

  struct Probe {
    const T& value;
  };

  // The set holds only ids, and looks through them at the values.
  struct Through {
    const std::deque<T>* values;

    const T& operator()(std::uint32_t index) const { return (*values)[index]; }
    const T& operator()(Probe probe) const { return probe.value; }
  };

  struct Hash {
    using is_transparent = void;
    Through through;

    template <class Key>
    std::size_t operator()(Key key) const {
      return absl::Hash<T>{}(through(key));
    }
  };

  struct Equal {
    using is_transparent = void;
    Through through;

    template <class Left, class Right>
    bool operator()(Left left, Right right) const {
      return through(left) == through(right);
    }
  };

  std::unique_ptr<std::deque<T>> values_ = std::make_unique<std::deque<T>>();
  absl::flat_hash_set<std::uint32_t, Hash, Equal> ids_{0, Hash{{values_.get()}}, Equal{{values_.get()}}};
};

}  // namespace pinproof::checker
