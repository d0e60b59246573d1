// RC11's axioms, from Lahav, Vafeiadis, Kang, Hur and Dreyer, "Repairing Sequential Consistency in C/C++11".
#pragma once

#include <cstdint>
#include <vector>

#include "tests/oracle/tiny_program.hpp"

namespace pinproof::oracle {

struct Event {
  enum class Kind : std::uint8_t { read, write, fence };
  static constexpr int none = -1;

  Kind kind = Kind::fence;
  int thread = none;  // none for an initial write
  int location = none;
  Mode mode = Mode::plain;
  int value = 0;
  int source = none;     // of a read
  int rank = 0;          // of a write, in its location's modification order
  bool updates = false;  // a write that forms a read-modify-write with the event before it
};

// Each thread's events are in program order.
using Graph = std::vector<Event>;

struct Axioms {
  // RC11 lets later stores by the same thread continue a release sequence. C++20 does not.
  bool long_release_sequences = true;
  bool orders_seq_cst = true;
  bool is_sequential = false;
};

enum class Judgement : std::uint8_t { inconsistent, consistent, racy };

Judgement judge(const Graph& graph, const Axioms& axioms);

// Coherence along program order, and atomicity. Every model implies it, of every prefix.
bool is_plausible(const Graph& graph);

}  // namespace pinproof::oracle
