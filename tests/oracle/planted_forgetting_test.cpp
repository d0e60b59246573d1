// Planted programs for the reductions that make a state forget stores, views and tokens.
#include <gtest/gtest.h>

#include "tests/oracle/planted.hpp"

namespace pinproof::oracle {
namespace {

TEST(Floors, KeepAMessageThatOnlyAWeakPathReads) {
  expect_fault({.body = R"(
      P0 () { store(z, 1, relaxed); store(x, 1, relaxed); store(y, 1, relaxed); }
      P1 () { if (load(y, relaxed) && !load(x, relaxed)) assert(load(z, relaxed)); })"},
               {Verdict::assertion});
}

TEST(Floors, KeepAGapThatALaterStoreCanFill) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); store(y, 1, relaxed); }
      P1 () { while (!load(y, relaxed)); store(x, 2, relaxed); }
      forall (x = 2))"},
               {Verdict::condition});
}

TEST(Floors, KeepAMessageThatAWaitCanSleepOn) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); store(y, 1, relaxed); }
      P1 () { while (!load(y, relaxed)); futex_wait(&x, 0); })"},
               {Verdict::hang});
}

TEST(DeadViews, KeepWhatADistantFenceAcquires) {
  expect_fault({.body = R"(
      P0 () { data = 1; store(z, 1, relaxed); store(x, 1, release); store(y, 1, relaxed); }
      P1 () {
        while (!load(x, relaxed));
        while (!load(y, relaxed));
        if (!load(z, relaxed)) { fence(acquire); assert(data == 1); }
      })"},
               {Verdict::pass});
}

TEST(DeadViews, KeepAnAccessThatOnlyAWeakPathRacesWith) {
  expect_fault({.body = R"(
      P0 () { data = 1; store(x, 1, relaxed); store(y, 1, relaxed); }
      P1 () { while (!load(y, relaxed)); if (!load(x, relaxed)) data = 2; })"},
               {Verdict::race, "data"});
}

TEST(GuardedTokens, NoticeAStoreThatDropsWhatTheLockHeld) {
  expect_fault({.body = R"(
      P0 () { while (swap(x, 1, acquire)); data = 1; store(x, 2, release); }
      P1 () { while (load(x, relaxed) != 2); store(x, 4, release); }
      P2 () { int e; do e = 4; while (!cas(x, e, 5, acquire)); data = 2; })"},
               {Verdict::race, "data"});
}

TEST(GuardedTokens, NoticeAnUnlockThatDoesNotRelease) {
  expect_fault({.body = R"(
      P0 () { data = 1; store(y, 1, relaxed); swap(x, 1, release); }
      P1 () { int e; do { e = 1; fence(release); } while (!cas(x, e, 2, acquire)); store(x, 3, relaxed); }
      P2 () { int e; do e = 3; while (!cas(x, e, 4, acquire)); data = 2; })"},
               {Verdict::race, "data"});
}

TEST(FenceFloors, KeepAMessageForAPathThatSkipsTheFence) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); fence(seq_cst); store(y, 1, relaxed); store(z, 1, relaxed); }
      P1 () { int r = load(y, relaxed); if (!load(z, relaxed)) fence(seq_cst); assert(!r || load(x, relaxed)); })"},
               {Verdict::assertion});
}

TEST(FenceFloors, CountNoAccessThatComesAfterTheFence) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); fence(seq_cst); add(y, 1, relaxed); }
      P1 () { if (load(y, relaxed)) store(z, 1, relaxed); }
      P2 () { int r = load(z, relaxed); fence(seq_cst); store(y, 5, relaxed); assert(!r || load(x, relaxed)); })"},
               {Verdict::assertion});
}

TEST(FenceFloors, CountAReadFromTheOldestMessageThoughItIsClosed) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); fence(seq_cst); add(y, 1, relaxed); store(z, 1, relaxed); }
      P1 () { if (load(z, relaxed)) store(data, 1, relaxed); }
      P2 () { int r = load(data, relaxed); load(y, relaxed); fence(seq_cst); assert(!r || load(x, relaxed)); })"},
               {Verdict::assertion});
}

TEST(GuardedFloors, KeepAMessageForAPathThatSkipsTheLock) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); add(z, 1, release); store(y, 1, relaxed); }
      P1 () { if (!load(y, relaxed)) add(z, 1, acquire); else assert(load(x, relaxed)); })"},
               {Verdict::assertion});
}

TEST(GuardedFloors, NoticeAStoreThatDropsWhatTheLockHeld) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); add(z, 1, release); store(y, 1, relaxed); }
      P1 () { if (load(y, relaxed)) store(z, 5, relaxed); }
      P2 () { if (add(z, 1, acquire) == 5) assert(load(x, relaxed)); })"},
               {Verdict::assertion});
}

TEST(GuardedFloors, CountFromEveryMessageThatTheLockCanBeTakenFrom) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); int e = 0; while (!cas(z, e, 1, acquire)) e = 0; store(z, 2, release); store(y, 1, relaxed); }
      P1 () { if (load(y, relaxed)) { int e = 1; if (cas(z, e, 7, acquire)) assert(load(x, relaxed)); } })"},
               {Verdict::assertion});
}

// The last three values are alike to the reader, and the counterexample must still count them all.
TEST(ShadowedStores, KeepAValueThatOneReaderTellsApart) {
  expect_fault({.body = R"(
      P0 () { for (int i = 0; i < 4; i++) add(x, 1, relaxed); store(y, 1, relaxed); }
      P1 () { if (load(y, relaxed)) assert(load(x, relaxed) != 1); })"},
               {Verdict::assertion});
}

TEST(ShadowedStores, KeepAStoreThatReleasesLess) {
  expect_fault({.body = R"(
      P0 () { add(x, 1, relaxed); data = 1; add(x, 1, release); store(y, 1, relaxed); }
      P1 () { if (load(y, relaxed) && load(x, acquire)) data = 2; })"},
               {Verdict::race, "data"});
}

// P3 hears through P2, so that the last store to x is its only link to P0's fence.
TEST(ShadowedStores, KeepAStoreThatFewerFencesPrecede) {
  expect_fault({.body = R"(
      P0 () { store(y, 1, relaxed); fence(seq_cst); store(data, 1, release); }
      P1 () { add(x, 1, relaxed); if (load(data, acquire)) { add(x, 1, relaxed); store(z, 1, relaxed); } }
      P2 () { if (load(z, relaxed)) store(w, 1, relaxed); }
      P3 () { if (load(w, relaxed) && load(x, relaxed)) { fence(seq_cst); assert(load(y, relaxed)); } })"},
               {Verdict::assertion});
}

TEST(ShadowedStores, KeepAGapThatAStoreCanFillAfterAnEarlierUpdate) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); store(x, 2, relaxed); store(y, 1, relaxed); }
      P1 () {
        int e = 0;
        if (load(y, relaxed) && cas(x, e, 7, relaxed) && load(x, relaxed) == 1) {
          store(x, 5, relaxed);
          assert(load(x, relaxed) != 2);
        }
      })"},
               {Verdict::assertion});
}

TEST(ShadowedStores, KeepAValueThatAWaitCanSleepOn) {
  expect_fault({.body = R"(
      P0 () { for (int i = 0; i < 3; i++) add(x, 1, relaxed); store(y, 1, relaxed); }
      P1 () { if (load(y, relaxed)) futex_wait(&x, 1); })"},
               {Verdict::hang});
}

TEST(ShadowedStores, KeepASleepInAnotherCall) {
  expect_fault({"Expect=hang\nBreaks=wait_a", R"(
      int wait_a() { futex_wait(&x, 0); return load(x, relaxed); }
      int wait_b() { futex_wait(&x, 1); return load(x, relaxed); }
      P0 () { add(x, 1, relaxed); }
      P1 () { for (int e = load(x, relaxed); e < 2;) e = e == 0 ? wait_a() : wait_b(); })"},
               {Verdict::hang, "wait_a"});
}

}  // namespace
}  // namespace pinproof::oracle
