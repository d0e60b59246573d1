// The models against docs/scenarios.md: results, invariants and wrong variants.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/model/run_model.hpp"

namespace pinproof::model {
namespace {

using testing::Contains;
using testing::IsEmpty;
using testing::Not;

constexpr std::int64_t first_lsn = 0xFFFF'FFF0;
constexpr std::int64_t second_lsn = first_lsn + 0x20;

TEST(Pin, OnlyTheFirstPrivatePinCounts) {
  expect_outcomes(R"({ }
    P0 { pin(0); pin(0); unpin(0); lock_header(0); int a = refcount(0); int b = usage(0); unlock_header(0);
         unpin(0); })",
                  {{1, 1}});
}

TEST(Pin, UsageIsCapped) {
  const std::string three_pins =
      "P0 { pin(0); unpin(0); }\nP1 { pin(0); unpin(0); }\nP2 { pin(0); unpin(0); }\n";
  expect_outcomes("{ usage = 3; }\n" + three_pins + "locations [usage[0];]", {{5}});
  expect_outcomes("{ }\nP0 { pin(0); idle(); }\nP1 { pin_ring(0); idle(); }\nlocations [usage[0];]",
                  {{1}, {2}});
}

TEST(HeaderLock, OneSweepWinsTheBuffer) {
  expect_outcomes("{ }\nP0 { int a = sweep(0); idle(); }\nP1 { int b = sweep(0); idle(); }",
                  {{0, 1}, {1, 0}});
  expect_outcomes("{ usage = 1; }\nP0 { int a = sweep(0); int b = sweep(0); idle(); }", {{0, 1}});
}

TEST(HeaderLock, APinFreezesTheTag) {
  expect_outcomes(R"({ }
    P0 { pin(0); int a = tag(0); int b = tag(0); unpin(0); }
    P1 { lock_header(0); if (refcount(0) == 0) { set_tag(0, -7); } unlock_header(0); })",
                  {{-7, -7}, {0, 0}});
}

TEST(Lsn, AHintMovesItOnlyWithChecksums) {
  const std::string backends = R"(
    P0 { pin(0); lock_shared(0); hint(0); unlock(0); unpin(0); }
    P1 { pin(0); lock_shared(0); uint64 a = read_lsn(0); unlock(0); unpin(0); })";
  for (const char* settings : {"{ lsn = halves; }", "{ lsn = word; }", "{ lsn = descriptor; }"}) {
    expect_outcomes(settings + backends, {{first_lsn}, {second_lsn}});
  }
  expect_outcomes("{ checksums = off; }" + backends, {{first_lsn}});
}

TEST(Lsn, EitherOfTwoHintsMayGiveThePageItsRecord) {
  expect_outcomes(R"({ }
    P0 { pin(0); lock_shared(0); hint(0); idle(); }
    P1 { pin(0); lock_shared(0); hint(0); idle(); }
    locations [lsn[0];])",
                  {{second_lsn}, {second_lsn + 0x20}});
}

TEST(CleanupLock, WaitsForAReaderDespiteAStraySignal) {
  expect_outcomes(R"({ }
    P0 { pin(0); lock_shared(0); int a = read(0); unlock(0); int b = read(0); unpin(0); }
    P1 { pin(0); lock_for_cleanup(0); write(0, 1); unlock(0); unpin(0); }
    P2 { set_latch(1); })",
                  {{0, 0}, {1, 1}});
}

TEST(CleanupLock, RefusesASecondWaiter) {
  expect_outcomes(R"({ }
    P0 { pin(0); int a = lock_for_cleanup(0); if (a) { unlock(0); } unpin(0); }
    P1 { pin(0); int b = lock_for_cleanup(0); if (b) { unlock(0); } unpin(0); })",
                  {{0, 1}, {1, 0}, {1, 1}});
}

TEST(Table, VacuumFreesTidsForReuse) {
  expect_outcomes(R"({ rows = {live, dead, pruned}; }
    P0 { int a = prune_heap(); int b = vacuum_leaf(0); int c = reap_heap(); int d = insert_row(15); }
    locations [entries;])",
                  {{2, 2, 2, 1, 1}});
  expect_outcomes(
      "{ rows = {live, dead}; }\nP0 { prune_heap(); vacuum_leaf(0); reap_heap(); }\n"
      "locations [all_visible;]",
      {{1}});
}

TEST(Table, OnlyNonMvccScansSeeOpenChanges) {
  const auto scan = [](const std::string& kind) {
    return "{ rows = {live, live}; leaves = 2; }\nP0 { delete_row(1); insert_entry(15, insert_row(15)); "
           "begin_scan(" +
           kind + R"(); read_leaf(); int a = fetch_row(); release_leaf();
           read_leaf(); int b = fetch_row(); int c = fetch_row(); release_leaf(); int d = read_leaf(); })";
  };
  expect_outcomes(scan("PLAIN"), {{10, 0, 20, -1}});
  expect_outcomes(scan("INDEX_ONLY"), {{10, 0, 20, -1}});
  expect_outcomes(scan("NON_MVCC"), {{10, 15, 0, -1}});
}

TEST(KillItems, MakesRoomOnAFullLeaf) {
  expect_outcomes(R"({ rows = {dead, live, live}; }
    P0 { begin_scan(PLAIN); read_leaf(); fetch_row(); int a = kill_items(); release_leaf(); }
    P1 { int b = insert_entry(40, insert_row(40)); }
    locations [killed_entries;])",
                  {{1, 0, 1}, {1, 1, 0}});
}

TEST(KillItems, GivesUpAfterAChangeOnlyIfItDroppedItsPin) {
  const std::string backends = R"(
    P0 { begin_scan(PLAIN); read_leaf(); fetch_row(); insert_entry(5, insert_row(5)); int a = kill_items();
         release_leaf(); })";
  expect_outcomes("{ rows = {dead}; }" + backends, {{0}});
  expect_outcomes("{ rows = {dead}; index = unlogged; }" + backends, {{1}});
}

TEST(Invariants, EachMisuseBreaksItsOwn) {
  const std::vector<std::pair<std::string, std::string>> misuses = {
      {"page-is-pinned", "read(0);"},
      {"page-is-pinned", "unpin(0);"},
      {"page-is-pinned", "tag(0);"},
      {"lock-is-held", "refcount(0);"},
      {"lock-is-held", "pin(0); lock_shared(0); write(0, 1);"},
      {"lock-is-held", "pin(0); hint(0);"},
      {"lock-is-not-held", "lock_header(0); lock_header(1);"},
      {"lock-is-not-held", "pin(0); lock_shared(0); lock_shared(0);"},
      {"lock-is-not-held", "pin(0); lock_shared(0); unpin(0);"},
      {"pin-count-fits", "pin(0); lock_header(0); pin_locked(0);"},
      {"pin-count-fits", "pin(0); pin(0); lock_for_cleanup(0);"},
      {"pinned-buffer-keeps-tag", "pin(0); lock_header(0); set_tag(0, 1);"},
      {"scan-is-in-order", "fetch_row();"},
      {"scan-is-in-order", "begin_scan(PLAIN); read_leaf(); read_leaf();"},
      {"no-leaked-pin", "begin_scan(INDEX_ONLY); read_leaf();"},
      {"no-leaked-lock", "lock_header(0);"},
      {"no-live-entry-killed",
       "begin_scan(PLAIN); read_leaf(); fetch_row(); kill_items();"
       "prune_heap(); reap_heap(); insert_row(5);"},
  };
  for (const auto& [invariant, body] : misuses) {
    EXPECT_EQ(run_model("{ buffers = 2; rows = {dead}; }\nP0 { " + body + " }").failures,
              std::vector<std::string>{"assertion " + invariant})
        << body;
  }
  EXPECT_THAT(run_model("{ rows = {dead}; }\nP0 { vacuum_leaf(0); }\nP1 { vacuum_leaf(0); }").failures,
              Contains("assertion one-vacuum-at-a-time"));
}

struct WrongVariant {
  std::string name;
  std::string failure;
  std::string scenario;
  std::string orders = "seq_cst";
};

const std::string pin_against_header = R"({ }
  P0 { pin(0); unpin(0); }
  P1 { lock_header(0); unlock_header(0); })";
const std::string hint_against_reader = R"(
  P0 { pin(0); lock_shared(0); hint(0); idle(); }
  P1 { pin(0); lock_shared(0); read_lsn(0); idle(); })";
const std::string recycler =
    "P1 { prune_heap(); vacuum_leaf(0); reap_heap(); insert_entry(5, insert_row(5)); }";

std::string scan_against_recycler(const std::string& kind, const std::string& settings = "") {
  return "{ rows = {dead}; " + settings + "}\nP0 { begin_scan(" + kind +
         "); read_leaf(); fetch_row(); kill_items(); release_leaf(); }\n" + recycler;
}

std::vector<WrongVariant> wrong_variants() {
  return {
      {"load-then-store-pin", "assertion refcount-equals-holders",
       "{ }\nP0 { pin(0); idle(); }\nP1 { pin(0); idle(); }"},
      {"pin-ignores-lock-bit", "assertion refcount-is-positive", pin_against_header},
      {"subtracting-unpin", "assertion refcount-equals-holders", pin_against_header},
      {"relaxed-unlock", "race tag[0]",
       "{ }\nP0 { lock_header(0); set_tag(0, 1); unlock_header(0); }\n"
       "P1 { lock_header(0); tag(0); unlock_header(0); }",
       "declared"},
      {"unlocked-halves", "assertion lsn-is-not-torn", "{ lsn = halves; }" + hint_against_reader},
      {"word-load-of-halves", "assertion lsn-is-not-torn", "{ lsn = word; }" + hint_against_reader},
      {"no-lsn-recheck", "assertion no-live-entry-killed", scan_against_recycler("PLAIN")},
      // The LSN is still saved before the row is fetched, so only a new entry without a row is at risk.
      {"lsn-saved-after-repin", "assertion no-live-entry-killed", scan_against_recycler("PLAIN")},
      {"unlogged-drops-pin", "assertion no-live-entry-killed",
       scan_against_recycler("PLAIN", "index = unlogged;")},
      {"index-only-drops-pin", "assertion no-dead-row-returned", scan_against_recycler("INDEX_ONLY")},
      {"non-mvcc-drops-pin", "assertion row-matches-entry", scan_against_recycler("NON_MVCC")},
      {"no-wakeup", "hang lock_for_cleanup",
       "{ }\nP0 { pin(0); unpin(0); }\nP1 { pin(0); lock_for_cleanup(0); unlock(0); unpin(0); }"},
  };
}

class Variant : public testing::TestWithParam<WrongVariant> {};

TEST_P(Variant, FailsWhereTheRightFormPasses) {
  const WrongVariant& variant = GetParam();
  const Report right = run_model(variant.scenario, variant.orders);
  EXPECT_THAT(right.outcomes, Not(IsEmpty())) << right.error;
  EXPECT_THAT(right.failures, IsEmpty());
  EXPECT_THAT(run_model("Variant=" + variant.name + "\n" + variant.scenario, variant.orders).failures,
              Contains(variant.failure));
}

INSTANTIATE_TEST_SUITE_P(Model, Variant, testing::ValuesIn(wrong_variants()), [](const auto& variant) {
  std::string name = variant.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(PinForgetsUsage, ChangesOnlyTheOutcome) {
  const std::string text = "{ }\nP0 { pin(0); unpin(0); }\nlocations [usage[0];]";
  expect_outcomes(text, {{1}});
  expect_outcomes("ModelVariant=pin-forgets-usage\n" + text, {{0}});
}

}  // namespace
}  // namespace pinproof::model
