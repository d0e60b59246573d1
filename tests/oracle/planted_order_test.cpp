// Planted programs for the reductions that choose an order of steps or of threads, and for seq_cst order.
#include <gtest/gtest.h>

#include "tests/oracle/planted.hpp"

namespace pinproof::oracle {
namespace {

TEST(EagerSteps, DoNotHideAnExpectedFaultBehindARace) {
  expect_fault({"Expect=condition", "P0 () { data++; } P1 () { data++; } forall (data = 2)"},
               {Verdict::condition});
  expect_fault({"Expect=assertion", "P0 () { data = 1; data = 0; } P1 () { assert(data == 0); }"},
               {Verdict::assertion});
  expect_fault({"Expect=race\nBreaks=y", "P0 () { y = 1; data = 1; data = 0; } P1 () { if (data) y = 2; }"},
               {Verdict::race, "y"});
}

TEST(EagerSteps, DoNotInventAnExpectedFaultBehindARace) {
  expect_fault({"Expect=condition", "P0 () { data++; } P1 () { data++; } exists (data = 1)"},
               {Verdict::race});
  expect_fault({"Expect=hang", R"(
      P0 () { while (!load(x, relaxed)) { data = 1; data = 0; } }
      P1 () { while (!data); store(x, 1, relaxed); })"},
               {Verdict::race});
}

TEST(OrderedAtomics, NoticeAReadThatOnlyARelaxedFlagOrders) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); store(y, 1, release); }
      P1 () { while (!load(y, relaxed)); assert(load(x, relaxed) == 1); })"},
               {Verdict::assertion});
}

TEST(UncontendedSteps, LeaveRoomForAReaderThatIgnoresTheLock) {
  expect_fault({.body = R"(
      P0 () { while (swap(x, 1, acquire)); store(x, 0, release); }
      P1 () { store(y, 1, release); assert(load(x, relaxed) == 0); })"},
               {Verdict::assertion});
}

TEST(Parking, OffersAMessageThatArrivesBehindTheNewest) {
  expect_fault({.body = R"(
      P0 () { store(x, 2, relaxed); store(y, 1, relaxed); }
      P1 () { if (load(y, relaxed)) store(x, 1, relaxed); }
      P2 () { int r = load(x, relaxed); }
      ~exists (2:r=1 /\ x=2))"},
               {Verdict::condition});
}

TEST(Symmetry, JudgesEveryArrangementOfAFinalState) {
  for (const char* tickets :
       {"0:r=0 /\\ 1:r=1 /\\ 2:r=2", "0:r=2 /\\ 1:r=0 /\\ 2:r=1", "0:r=1 /\\ 1:r=2 /\\ 2:r=0"}) {
    const std::string body = fmt::format("P0 () {{ {0} }}\nP1 () {{ {0} }}\nP2 () {{ {0} }}\n~exists ({1})",
                                         "int r = atomic_fetch_add(&x, 1);", tickets);
    expect_fault({.body = body}, {Verdict::condition});
  }
}

TEST(Symmetry, KeepsTrackOfWhichReaderHasHandedItsReadOn) {
  expect_fault({.body = R"(
      P0 () { int r = data; if (atomic_fetch_add_explicit(&x, 1, relaxed) == 0) atomic_fetch_add(&y, 1); }
      P1 () { int r = data; if (atomic_fetch_add_explicit(&x, 1, relaxed) == 0) atomic_fetch_add(&y, 1); }
      P2 () { while (load(x, relaxed) != 2 || !load(y, acquire)); data = 1; })"},
               {Verdict::race, "data"});
}

TEST(SeqCstOrder, PassesThroughSynchronisationOnAnotherLocation) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, seq_cst); store(y, 1, release); }
      P1 () { while (!load(y, acquire)); int r = load(z, seq_cst); }
      P2 () { store(z, 1, seq_cst); int r = load(x, seq_cst); }
      forall (1:r = 1 || 2:r = 1))"},
               {Verdict::pass});
}

TEST(SeqCstOrder, StopsAtSynchronisationOnTheSameLocation) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, seq_cst); store(y, 1, release); }
      P1 () { int r = swap(y, 2, seq_cst); }
      P2 () { store(y, 3, seq_cst); int r = load(x, seq_cst); }
      exists (1:r = 1 && y = 3 && 2:r = 0))"},
               {Verdict::pass});
}

TEST(SeqCstOrder, JoinsFencesThroughAThirdThreadsStore) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); }
      P1 () { while (!load(x, relaxed)); fence(seq_cst); int r = load(y, relaxed); }
      P2 () { store(y, 1, relaxed); fence(seq_cst); int r = load(x, relaxed); }
      forall (1:r = 1 || 2:r = 1))"},
               {Verdict::pass});
}

}  // namespace
}  // namespace pinproof::oracle
