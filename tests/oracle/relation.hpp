// Binary relations over at most 64 events, with the operators that memory-model papers use.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace pinproof::oracle {

class Relation {
 public:
  static constexpr int max_events = 64;

  // The pairs below `size` that satisfy `holds`.
  template <class Predicate>
  static Relation where(int size, Predicate holds) {
    Relation result(size);
    for (int from = 0; from < size; ++from) {
      for (int to = 0; to < size; ++to) {
        result.rows_[from] |= holds(from, to) ? bit(to) : 0;
      }
    }
    return result;
  }

  [[nodiscard]] bool has(int from, int to) const { return (rows_[from] & bit(to)) != 0; }

  Relation operator|(const Relation& other) const {
    return by_row([&](int from) { return rows_[from] | other.rows_[from]; });
  }

  Relation operator&(const Relation& other) const {
    return by_row([&](int from) { return rows_[from] & other.rows_[from]; });
  }

  Relation operator-(const Relation& other) const {
    return by_row([&](int from) { return rows_[from] & ~other.rows_[from]; });
  }

  // Composition, written `;` in the papers.
  Relation operator*(const Relation& other) const {
    return by_row([&](int from) {
      Row row = 0;
      for (Row rest = rows_[from]; rest != 0; rest &= rest - 1) {
        row |= other.rows_[std::countr_zero(rest)];
      }
      return row;
    });
  }

  [[nodiscard]] Relation inverse() const {
    return where(size_, [&](int from, int to) { return has(to, from); });
  }

  // The reflexive closure, `?`.
  [[nodiscard]] Relation maybe() const {
    return by_row([&](int from) { return rows_[from] | bit(from); });
  }

  // The transitive closure, `+`.
  [[nodiscard]] Relation plus() const {
    Relation result = *this;
    for (int via = 0; via < size_; ++via) {
      for (int from = 0; from < size_; ++from) {
        result.rows_[from] |= result.has(from, via) ? result.rows_[via] : 0;
      }
    }
    return result;
  }

  [[nodiscard]] Relation star() const { return plus().maybe(); }

  [[nodiscard]] bool is_empty() const { return rows_ == Rows{}; }

  [[nodiscard]] bool is_irreflexive() const {
    return by_row([&](int from) { return rows_[from] & bit(from); }).is_empty();
  }

  [[nodiscard]] bool is_acyclic() const { return plus().is_irreflexive(); }

 private:
  using Row = std::uint64_t;
  using Rows = std::array<Row, max_events>;

  explicit Relation(int size) : size_(size) {}

  static Row bit(int event) { return Row{1} << event; }

  template <class MakeRow>
  [[nodiscard]] Relation by_row(MakeRow make_row) const {
    Relation result(size_);
    for (int from = 0; from < size_; ++from) {
      result.rows_[from] = make_row(from);
    }
    return result;
  }

  int size_;
  Rows rows_{};
};

}  // namespace pinproof::oracle
