// Planted programs for the rules about loops, sleeps and named paths.
#include <gtest/gtest.h>

#include "tests/oracle/planted.hpp"

namespace pinproof::oracle {
namespace {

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

TEST(LoopCollapse, NamesAHangByTheCallThatSpins) {
  expect_fault({"Expect=hang\nBreaks=spin_here", R"(
      void spin_here() { while (!load(x, relaxed)); }
      P0 () { if (!load(x, relaxed)) spin_here(); })"},
               {Verdict::hang, "spin_here"});
}

TEST(LoopCollapse, NamesAHangByEachCallOfItsRound) {
  expect_fault({"Expect=hang\nBreaks=second", R"(
      int first() { return load(x, relaxed); }
      int second() { return load(x, relaxed); }
      P0 () { while (!first() && !second()); })"},
               {Verdict::hang, "second"});
}

TEST(LoopCollapse, KeepsTheNameOfAWaitThatOnlyARetryReaches) {
  expect_fault({"Expect=hang\nBreaks=wait_again", R"(
      void wait_first() { while (load(x, relaxed)); }
      void wait_again() { while (load(x, relaxed)); }
      P0 () { wait_first(); int e = 0; while (!cas(x, e, 2, relaxed)) { wait_again(); e = 0; } }
      P1 () { int e = 0; cas(x, e, 1, relaxed); })"},
               {Verdict::hang, "wait_again"});
}

TEST(LoopCollapse, DoesNotBlameWeakMemoryForAWaitThatOnlyARetryReaches) {
  expect_fault({.headers = "Expect=hang\nBreaks=wait_again",
                .body = R"(
      void wait_first() { while (load(x, relaxed)); }
      void wait_again() { while (load(x, relaxed)); }
      P0 () {
        if (load(z, relaxed) && !load(y, relaxed)) wait_again();
        wait_first();
        int e = 0;
        while (!cas(x, e, 2, relaxed)) { wait_again(); e = 0; }
      }
      P1 () { int e = 0; cas(x, e, 1, relaxed); store(y, 1, relaxed); store(z, 1, relaxed); })",
                .under_sc = checker::UnderSc::yes},
               {Verdict::hang, "wait_again"});
}

TEST(Hang, WithNoNameIsSoughtUnderScPastOneThatHasAName) {
  expect_fault({.body = R"(
      void spin() { while (!load(w, relaxed)); }
      P0 () { if (!load(x, relaxed)) spin(); while (!load(y, relaxed)) futex_wait(&y, 0); }
      P1 () { store(x, 1, relaxed); while (!load(z, relaxed)); store(y, 1, relaxed); }
      P2 () { store(z, 1, relaxed); })",
                .under_sc = checker::UnderSc::yes},
               {Verdict::hang});
}

TEST(FutileReads, KeepASpinThatItselfRaces) {
  expect_fault({.body = R"(
      P0 () { x = 0; store(x, 1, release); }
      P1 () { while (!load(x, acquire)); })"},
               {Verdict::race, "x"});
}

// Random rings are seldom long enough for these three.
TEST(FutileReads, SkipASpinWithFullBarriers) {
  expect_fault({.body = R"(
      P0 () { while (pg_atomic_fetch_or_u32(&x, 1) & 1); int r = load(x, acquire); store(x, 0, release); }
      P1 () { while (pg_atomic_fetch_or_u32(&x, 1) & 1); store(x, 0, release); })",
                .spin_writes = true},
               {Verdict::pass});
}

// In these, the waiter announces itself by changing 0 to 1, and waits for 2.
TEST(LoopHeads, KeepARetryThatIsStrongerThanTheFirstTry) {
  expect_fault({.body = R"(
      P0 () { while (load(x, relaxed) != 1); data = 1; store(x, 2, release); }
      P1 () {
        int e = load(x, relaxed);
        while (e != 2) { if (e == 0) cas(x, e, 1, acquire); e = load(x, acquire); }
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

TEST(LoopHeads, EnterASpinFromWhereTheThreadReallyIs) {
  expect_fault({.body = R"(
      void back_off() { fence(acquire); }
      void run() {
        for (;;) {
          int e = load(x, relaxed);
          if (e == 0) cas(x, e, 1, relaxed);
          while (load(x, relaxed) == 0) { e = 0; cas(x, e, 1, relaxed); }
          back_off();
        }
      }
      P0 () { run(); })"},
               {Verdict::hang});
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

// In these the load before the fence is what acquires, and the collapsed loop lacks it.
TEST(FencedLoops, ReportNoRaceThatOnlyTheUpperBoundHas) {
  expect_fault({.body = R"(
      P0 () { data = 1; store(x, 1, release); }
      P1 () { int e = load(x, relaxed); do fence(seq_cst); while (!cas(x, e, e + 2, relaxed)); if (e) data = 2; })"},
               {Verdict::pass});
}

TEST(FencedLoops, ReachNoOutcomeThatOnlyTheUpperBoundHas) {
  expect_fault({.body = R"(
      P0 () { store(y, 1, relaxed); store(x, 1, release); }
      P1 () { int e = load(x, relaxed); do fence(seq_cst); while (!cas(x, e, e + 2, relaxed)); int r = load(y, relaxed); }
      exists (1:e=1 /\ 1:r=0))"},
               {Verdict::condition});
}

TEST(FencedLoops, TakeNoPathThatOnlyTheUpperBoundHas) {
  expect_fault({"Reaches=stale", R"(
      P0 () { store(y, 1, relaxed); store(x, 1, release); }
      P1 () {
        int e = load(x, relaxed);
        do fence(seq_cst); while (!cas(x, e, e + 2, relaxed));
        if (e && !load(y, relaxed)) reached("stale");
      })"},
               {Verdict::condition});
}

TEST(FencedLoops, AreNotLostInAnEndlessBranchThatOnlyTheUpperBoundHas) {
  expect_fault({.body = R"(
      P0 () { store(y, 1, relaxed); store(x, 1, release); }
      P1 () {
        while (!load(x, relaxed));
        fence(seq_cst);
        while (!load(x, relaxed));
        if (!load(y, relaxed)) for (;;) add(z, 1, relaxed);
      })"},
               {Verdict::pass});
}

TEST(FencedLoops, KeepAWayRoundTheFence) {
  expect_fault({.body = R"(
      P0 () { store(x, 1, relaxed); store(x, 0, relaxed); }
      P1 () {
        store(y, 1, relaxed);
        int e = load(x, relaxed);
        if (e == 0) fence(seq_cst);
        do e = 0; while (!cas(x, e, 5, relaxed));
        int r = load(z, relaxed);
      }
      P2 () { store(z, 1, relaxed); fence(seq_cst); int r = load(y, relaxed); }
      exists (1:r=0 /\ 2:r=0))"},
               {Verdict::pass});
}

}  // namespace
}  // namespace pinproof::oracle
