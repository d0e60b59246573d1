// Programs written to tempt one reduction or rule each. Their verdicts must hold with any reductions on.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/oracle/comparison.hpp"

namespace pinproof::oracle {
namespace {

using checker::Fault;
using checker::MemoryModel;
using checker::Verdict;

constexpr std::string_view shorthands = R"(
{ int x = 0; int y = 0; int z = 0; int data = 0; }
#define relaxed memory_order_relaxed
#define acquire memory_order_acquire
#define release memory_order_release
#define seq_cst memory_order_seq_cst
#define load(p, order) atomic_load_explicit(&p, order)
#define store(p, v, order) atomic_store_explicit(&p, v, order)
#define swap(p, v, order) atomic_exchange_explicit(&p, v, order)
#define add(p, v, order) atomic_fetch_add_explicit(&p, v, order)
#define cas(p, e, v, order) atomic_compare_exchange_strong_explicit(&p, &e, v, order, relaxed)
#define fence(order) atomic_thread_fence(order)
)";

struct Planted {
  std::string_view headers;
  std::string_view body;
  bool spin_writes = false;  // then the search is finite only with futile reads skipped
};

void expect_fault(const Planted& planted, const Fault& expected) {
  constexpr int state_limit = 20'000;
  cli::Subject subject(fmt::format("C planted\n{}{}{}", planted.headers, shorthands, planted.body),
                       "planted.litmus");
  for (const MemoryModel model : {MemoryModel::rc11, MemoryModel::cxx20}) {
    for (const Setting& setting : reduction_settings()) {
      if (planted.spin_writes && !setting.reductions.futile_reads) {
        continue;
      }
      const checker::Answer answer =
          explore_within(state_limit, subject.program(), subject.question(model, setting.reductions));
      ASSERT_TRUE(answer.fault.meets(expected))
          << to_string(answer.fault.verdict) << " " << answer.fault.subject << " under " << to_string(model)
          << " with " << setting.name << ": " << answer.message;
    }
  }
}

TEST(LoopCollapse, KeepsARetryThatIsWeakerThanTheFirstTry) {
  expect_fault({.body = R"(
      P0 () { data = 1; store(x, 1, release); }
      P1 () { if (!load(x, acquire)) while (!load(x, relaxed)); int r = data; })"},
               {Verdict::race, "data"});
}

TEST(LoopCollapse, KeepsAFirstTryThatIsWeakerThanTheRetry) {
  expect_fault({.body = R"(
      P0 () { data = 1; store(x, 1, release); }
      P1 () { if (!load(x, relaxed)) while (!load(x, acquire)); int r = data; })"},
               {Verdict::race, "data"});
}

TEST(LoopCollapse, DoesNotLendALoadsAcquireToTheSwap) {
  expect_fault({.body = R"(
      P0 () { data = 1; int e = 0; cas(x, e, 1, release); }
      P1 () { int e = load(x, acquire); while (!cas(x, e, e + 2, relaxed)); if (e == 1) data = 2; })"},
               {Verdict::race, "data"});
}

TEST(LoopCollapse, SeesTheSameValueComeBack) {
  expect_fault({.body = R"(
      P0 () { data = 1; store(x, 1, relaxed); fence(release); store(x, 0, relaxed); store(y, 1, relaxed); }
      P1 () {
        int e;
        do e = load(x, acquire); while (e == 1 || !cas(x, e, 2, relaxed));
        if (load(y, relaxed) && load(x, relaxed) == 2) data = 2;
      })"},
               {Verdict::race, "data"});
}

TEST(LoopCollapse, KeepsWhatAFailedRoundRemembers) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); store(x, 2, relaxed); }
      P1 () { int saw = 0; int r; while ((r = load(x, relaxed)) != 2) saw |= r; assert(!saw); })"},
               {Verdict::assertion});
}

TEST(LoopCollapse, KeepsAStaleExpectedValueThatHangs) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); }
      P1 () { int old = load(x, relaxed); for (;;) { int e = old; if (cas(x, e, 2, relaxed)) break; } })"},
               {Verdict::hang});
}

TEST(LoopCollapse, KeepsTheGapBetweenTestAndSleep) {
  expect_fault({.body = R"(
      P0 () { futex_wake(&x); store(x, 1, release); }
      P1 () { while (!load(x, acquire)) futex_wait(&x, 0); })"},
               {Verdict::hang});
  expect_fault({.body = R"(
      P0 () { store(x, 1, release); futex_wake(&x); }
      P1 () { while (!load(x, acquire)) futex_wait(&x, 0); })"},
               {Verdict::pass});
}

TEST(FutileReads, KeepASpinThatItselfRaces) {
  expect_fault({.body = R"(
      P0 () { x = 0; store(x, 1, release); }
      P1 () { while (!load(x, acquire)); })"},
               {Verdict::race, "x"});
}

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

// Random rings are seldom long enough for these three.
TEST(FutileReads, SkipASpinWithFullBarriers) {
  expect_fault({.body = R"(
      P0 () { while (pg_atomic_fetch_or_u32(&x, 1) & 1); int r = load(x, acquire); store(x, 0, release); }
      P1 () { while (pg_atomic_fetch_or_u32(&x, 1) & 1); store(x, 0, release); })",
                .spin_writes = true},
               {Verdict::pass});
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

TEST(Parking, OffersAMessageThatArrivesBehindTheNewest) {
  expect_fault({.body = R"(
      P0 () { store(x, 2, relaxed); store(y, 1, relaxed); }
      P1 () { if (load(y, relaxed)) store(x, 1, relaxed); }
      P2 () { int r = load(x, relaxed); }
      ~exists (2:r=1 /\ x=2))"},
               {Verdict::condition});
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

TEST(ShadowedStores, KeepAStoreThatFewerFencesPrecede) {
  expect_fault({.body = R"(
      P0 () { store(y, 1, relaxed); fence(seq_cst); int r = load(x, relaxed); }
      P1 () { add(x, 1, relaxed); add(x, 1, relaxed); store(z, 1, relaxed); }
      P2 () { int r = 1; if (load(z, relaxed) && load(x, relaxed)) { fence(seq_cst); r = load(y, relaxed); } }
      exists (0:r=1 /\ 2:r=0))"},
               {Verdict::pass});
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

// In these, the waiter announces itself by changing 0 to 1, and waits for 2.
TEST(LoopHeads, KeepARetryThatIsStrongerThanTheFirstTry) {
  expect_fault({.body = R"(
      P0 () { while (load(x, relaxed) != 1); data = 1; store(x, 2, release); }
      P1 () {
        int e = load(x, relaxed);
        while (e != 2) { if (e == 0) cas(x, e, 1, relaxed); e = load(x, acquire); }
        data = 2;
      })"},
               {Verdict::pass});
}

TEST(LoopHeads, NameAHangByTheCallThatTheThreadIsReallyIn) {
  expect_fault({.body = R"(
      void wait_again() { int e; while ((e = load(x, relaxed)) != 2) if (e == 0) cas(x, e, 1, relaxed); }
      P0 () { int e = load(x, relaxed); if (e == 0) cas(x, e, 1, relaxed); if (e != 2) wait_again(); })"},
               {Verdict::hang, "wait_again"});
}

TEST(LoopHeads, TakeNoPathThatOnlyAFirstTryWould) {
  expect_fault({"Reaches=no-wait", R"(
      P0 () { while (load(x, relaxed) != 1); store(x, 2, relaxed); }
      P1 () {
        int e = load(x, relaxed);
        if (e == 2) reached("no-wait");
        while (e != 2) { if (e == 0) cas(x, e, 1, relaxed); e = load(x, relaxed); }
      })"},
               {Verdict::condition});
}

TEST(LoopHeads, TellACounterexampleFromWhereTheThreadReallyIs) {
  expect_fault({.body = R"(
      P0 () { while (load(x, relaxed) != 1); data = 1; store(x, 2, relaxed); futex_wake(&x); }
      P1 () {
        int e;
        while ((e = load(x, relaxed)) != 2) if (e == 1 || cas(x, e, 1, relaxed)) futex_wait(&x, 1);
        data = 2;
      })"},
               {Verdict::race, "data"});
}

TEST(LateSleeps, StillLoseAWakeThatNeverComes) {
  expect_fault({.body = R"(
      P0 () { while (!load(x, acquire)) futex_wait(&x, 0); }
      P1 () { store(y, 1, release); store(x, 1, release); })"},
               {Verdict::hang});
}

TEST(LateSleeps, StillLoseAWakeBesideAThreadThatNeverRests) {
  expect_fault({.body = R"(
      P0 () { while (!load(x, acquire)) futex_wait(&x, 0); store(y, 1, release); }
      P1 () { futex_wake(&x); store(x, 1, release); while (!load(y, acquire)) data = 1 - data; })"},
               {Verdict::hang});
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

TEST(Paths, ExcludeASpinThatSeqCstForbids) {
  expect_fault({"Reaches=spin", R"(
      P0 () { store(y, 1, seq_cst); if (!load(x, seq_cst)) store(z, 1, relaxed); }
      P1 () { store(x, 1, seq_cst); if (load(z, relaxed)) while (!load(y, seq_cst)) reached("spin"); }
      P2 () { int r = load(y, relaxed); })"},
               {Verdict::condition});
}

TEST(Paths, IncludeASpinOnAStaleValue) {
  expect_fault({"Reaches=spin", R"(
      P0 () { store(x, 1, relaxed); store(y, 1, relaxed); }
      P1 () { if (load(y, relaxed)) while (!load(x, relaxed)) reached("spin"); })"},
               {Verdict::pass});
}

TEST(Paths, IncludeThoseBetweenTheFencesOfASpin) {
  expect_fault({"Reaches=spin", R"(
      P0 () { store(x, 1, relaxed); }
      P1 () { while (!load(x, relaxed)) { fence(acquire); fence(release); reached("spin"); fence(acquire); } })"},
               {Verdict::pass});
}

TEST(Paths, AreMissedInFiniteTimeBesideASpinThatWrites) {
  expect_fault({.headers = "Reaches=spin, never",
                .body = R"(
      P0 () { while (swap(x, 1, acquire)) reached("spin"); store(x, 0, release); }
      P1 () { while (swap(x, 1, acquire)); if (load(y, relaxed)) reached("never"); store(x, 0, release); })",
                .spin_writes = true},
               {Verdict::condition});
}

TEST(Livelock, IsNotBlamedOnACallThatReturns) {
  constexpr std::string_view body = R"(
      void innocent() { store(z, 1, relaxed); store(z, 2, relaxed); }
      void stuck() { while (!load(x, relaxed) && !load(y, relaxed)); }
      P0 () { innocent(); }
      P1 () { stuck(); })";
  expect_fault({.body = body}, {Verdict::hang, "stuck"});
  expect_fault({"Expect=hang\nBreaks=innocent", body}, {Verdict::hang, "stuck"});
}

}  // namespace
}  // namespace pinproof::oracle
