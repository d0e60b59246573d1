// The three searches: that they agree, and that each finds what it claims to.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/model/run_model.hpp"

namespace pinproof::model {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSubsetOf;
using testing::UnorderedElementsAre;

void expect_pruned_equals_full(const std::string& text) {
  SCOPED_TRACE(text);
  // No scenario here races, so waiting for a race keeps the full search from stopping early.
  const Report full = run_model("Model=full\nExpect=race\n" + text);
  const Report pruned = run_model("Model=pruned\n" + text);
  ASSERT_EQ(full.search, "full") << full.error;
  ASSERT_EQ(pruned.search, "pruned") << pruned.error;
  EXPECT_EQ(pruned.outcomes, full.outcomes);
  EXPECT_EQ(pruned.failures, full.failures);
  EXPECT_FALSE(full.outcomes.empty() && full.failures.empty());
}

TEST(PrunedSearch, EqualsFullOnPinsAndHeaderLocks) {
  expect_pruned_equals_full(R"({ usage = 1; }
    P0 { pin(0); unpin(0); }
    P1 { int first = sweep(0); int second = sweep(0); idle(); }
    locations [usage[0]; refcount[0];])");
  expect_pruned_equals_full(R"({ }
    P0 { pin(0); idle(); }
    P1 { pin_ring(0); idle(); }
    P2 { lock_header(0); int pins = refcount(0); int used = usage(0); unlock_header(0); }
    locations [usage[0];])");
}

TEST(PrunedSearch, EqualsFullOnEachLsnForm) {
  for (const std::string form : {"halves", "word", "descriptor"}) {
    expect_pruned_equals_full("{ lsn = " + form + R"(; }
      P0 { pin(0); lock_shared(0); signal(0); hint(0); idle(); }
      P1 { await(0); pin(0); lock_shared(0); uint64 seen = read_lsn(0); hint(0); idle(); }
      locations [lsn[0];])");
  }
}

TEST(PrunedSearch, EqualsFullOnCleanupLocks) {
  expect_pruned_equals_full(R"({ }
    P0 { pin(0); lock_shared(0); int seen = read(0); unlock(0); unpin(0); }
    P1 { pin(0); lock_for_cleanup(0); write(0, 1); idle(); })");
}

TEST(PrunedSearch, EqualsFullOnTables) {
  expect_pruned_equals_full(R"({ rows = {pruned}; checksums = off; }
    P0 { begin_scan(PLAIN); read_leaf(); fetch_row(); signal(0); await(1); int killed = kill_items(); }
    P1 { await(0); prune_heap(); signal(1); vacuum_leaf(0); })");
  expect_pruned_equals_full(R"({ rows = {dead}; index = unlogged; }
    P0 { begin_scan(PLAIN); read_leaf(); fetch_row(); signal(0); int killed = kill_items(); idle(); }
    P1 { await(0); begin_scan(INDEX_ONLY); int entries_seen = read_leaf(); idle(); })");
  expect_pruned_equals_full(R"({ rows = {dead}; }
    P0 { int pruned = prune_heap(); }
    P1 { int deleted = delete_row(0); })");
  expect_pruned_equals_full(R"({ rows = {pruned}; }
    P0 { prune_heap(); signal(0); int removed = vacuum_leaf(0); }
    P1 { await(0); begin_scan(NON_MVCC); int entries_seen = read_leaf(); release_leaf(); })");
}

TEST(PrunedSearch, EqualsFullOnThePool) {
  expect_pruned_equals_full(R"({ world = pool; blocks = 2; cached = 1; }
    P0 { int hit = pin_block(0); idle(); }
    P1 { int miss = pin_block(1); idle(); })");
  expect_pruned_equals_full(R"({ world = pool; blocks = 1; cached = 1; dirty = 1; }
    P0 { pin_block(0); signal(0); int seen = read_block(0); unpin_block(0); }
    P1 { await(0); discard_block(0); }
    locations [content[0];])");
}

TEST(PrunedSearch, EqualsFullOnTheTree) {
  expect_pruned_equals_full(R"({ world = tree; keys = {2}; }
    P0 { tree_scan(2, 2); signal(0); await(1); tree_insert(4); }
    P1 { await(0); tree_scan(2, 2); signal(1); int seen = tree_scan(2, 4); })");
  expect_pruned_equals_full(R"(Variant=cleanup-only-with-deletions
    { world = tree; keys = {2, 4}; }
    P0 { open_cursor(4); signal(0); close_cursor(); }
    P1 { await(0); int removed = tree_vacuum(1 << 4); })");
}

TEST(PrunedSearch, EqualsFullOnTheBitmapElection) {
  for (const std::string variant : {"", "Variant=bitmap-spinlock\n", "Variant=bitmap-broadcast-first\n"}) {
    expect_pruned_equals_full(variant + R"({ world = bitmap; }
      P0 { if (elect_builder()) publish_iterator(1); int seen = attach_iterator(); }
      P1 { if (elect_builder()) publish_iterator(2); int seen = attach_iterator(); })");
  }
}

TEST(PrunedSearch, EqualsFullOnRandomScenarios) {
  const std::vector<std::string> fragments = {
      "pin(B);",
      "pin(B); unpin(B);",
      "seen = seen * 4 + sweep(B);",
      "lock_header(B); seen = seen * 4 + refcount(B) + usage(B); unlock_header(B);",
      "signal(B);",
      "await(B);",
      "pin(B); lock_exclusive(B); seen = seen * 4 + read(B); write(B, 1);",
      "pin(B); seen = seen * 4 + try_lock_for_cleanup(B);",
  };
  const std::vector<std::string> variants = {"", "Variant=load-then-store-pin\n",
                                             "Variant=subtracting-unpin\n"};
  std::mt19937 random(1);
  const auto fragment = [&](std::size_t choices) {
    std::string text = fragments[random() % choices];
    std::ranges::replace(text, 'B', random() % 4 == 0 ? '1' : '0');
    return text;
  };
  for (int round = 0; round < 60; ++round) {
    // The full search affords two longer backends or three short ones.
    const int backends = 2 + round % 2;
    std::string text = variants[random() % variants.size()] + "{ buffers = 2; }\n";
    for (int backend = 0; backend < backends; ++backend) {
      text += "P" + std::to_string(backend) + " { int seen = 0; " + fragment(6);
      text += backends == 2 ? fragment(fragments.size()) : "";
      text += " idle(); }\n";
    }
    expect_pruned_equals_full(text + "locations [usage[0]; usage[1]; value[0];]");
  }
}

TEST(PrunedSearch, KeepsEveryOrderOfFourBackends) {
  std::string text = "{ }\n";
  for (const std::string backend : {"P0", "P1", "P2", "P3"}) {
    text += backend + " { pin(0); lock_exclusive(0); uint64 at = log_change(0); unlock(0); unpin(0); }\n";
  }
  EXPECT_EQ(run_model(text).outcomes.size(), 4 * 3 * 2);
}

TEST(BoundedSearch, ReportsItsBoundAndFindsASubset) {
  const std::string text = R"({ }
    P0 { pin(0); unpin(0); }
    P1 { pin(0); unpin(0); }
    P2 { lock_header(0); int pins = refcount(0); unlock_header(0); })";
  const Report bounded = run_model("Model=bounded\n" + text);
  EXPECT_EQ(bounded.search, "bounded");
  EXPECT_EQ(bounded.preemption_bound, 3);
  EXPECT_THAT(bounded.outcomes, Contains(ElementsAre(2)));
  EXPECT_THAT(bounded.outcomes, IsSubsetOf(run_model(text).outcomes));
}

TEST(DeclaredOrders, AreNeverPruned) {
  const std::string text = "{ }\nP0 { pin(0); unpin(0); }\nP1 { pin(0); unpin(0); }";
  EXPECT_EQ(run_model(text, "declared").search, "bounded");
  EXPECT_EQ(run_model("Model=full\n" + text, "declared").search, "full");
}

class EverySearch : public testing::TestWithParam<std::string> {
 protected:
  static Report run(const std::string& text) { return run_model("Model=" + GetParam() + "\n" + text); }
};

TEST_P(EverySearch, FindsADeadlock) {
  const Report report = run(R"({ buffers = 2; }
    P0 { pin(0); pin(1); lock_exclusive(0); lock_shared(1); unlock(0); unlock(1); idle(); }
    P1 { pin(0); pin(1); lock_exclusive(1); lock_exclusive(0); unlock(0); unlock(1); idle(); })");
  EXPECT_THAT(report.failures, UnorderedElementsAre("hang lock_shared", "hang lock_exclusive"));
}

TEST_P(EverySearch, FindsBackendsThatAllWaitFromTheStart) {
  EXPECT_THAT(run("{ }\nP0 { await(0); }\nP1 { await(0); }\nP2 { await(1); }").failures,
              ElementsAre("hang await"));
}

TEST_P(EverySearch, FindsALoopThatCallsNothing) {
  EXPECT_THAT(run("{ }\nP0 { pin(0); while (1) { } }").failures, ElementsAre("hang "));
}

TEST_P(EverySearch, FindsARace) {
  const Report report = run(R"({ }
    P0 { pin(0); int seen = read(0); unpin(0); }
    P1 { pin(0); lock_exclusive(0); write(0, 1); unlock(0); unpin(0); })");
  EXPECT_THAT(report.failures, ElementsAre("race value[0]"));
}

TEST_P(EverySearch, LooksPastOtherFailuresForTheExpectedOne) {
  const Report report = run(R"(Expect=assertion
    Breaks=no-leaked-pin
    { }
    P0 { assert(0); }
    P1 { lock_header(0); int pins = refcount(0); unlock_header(0); if (pins == 1) { pin(0); } }
    P2 { pin(0); unpin(0); })");
  EXPECT_THAT(report.failures, UnorderedElementsAre("assertion assert", "assertion no-leaked-pin"));
}

INSTANTIATE_TEST_SUITE_P(Model, EverySearch, testing::Values("full", "pruned", "bounded"),
                         [](const auto& search) { return search.param; });

constexpr const char* poller =
    "{ }\nP0 { pin(0); while (!try_lock_for_cleanup(0)) { } unlock(0); unpin(0); }\n";

TEST(Polling, IsNoHangIfItCanEnd) {
  for (const std::string orders : {"seq_cst", "declared"}) {
    const Report report = run_model(std::string(poller) + "P1 { pin(0); unpin(0); }", orders);
    EXPECT_THAT(report.failures, IsEmpty());
    EXPECT_EQ(report.outcomes.size(), 1);
  }
}

TEST(Polling, IsAHangIfItCannotEnd) {
  EXPECT_THAT(run_model(std::string(poller) + "P1 { pin(0); idle(); }").failures,
              ElementsAre("hang try_lock_for_cleanup"));
}

TEST(Polling, IsRefusedByTheFullSearch) {
  const Report report = run_model("Model=full\n" + std::string(poller) + "P1 { pin(0); unpin(0); }");
  EXPECT_EQ(report.status, 2);
  EXPECT_THAT(report.error, HasSubstr("Model=pruned"));
}

TEST(Command, RunsSixBackendsAndNoMore) {
  std::string text = "{ }\n";
  for (int backend = 0; backend < 6; ++backend) {
    text += "P" + std::to_string(backend) + " { pin(0); idle(); }\n";
  }
  EXPECT_EQ(run_model(text + "locations [refcount[0];]").outcomes, Outcomes{{6}});

  const Report report = run_model(text + "P6 { pin(0); idle(); }");
  EXPECT_EQ(report.status, 2);
  EXPECT_THAT(report.error, HasSubstr("at most 6 backends"));
  EXPECT_THAT(report.error, HasSubstr("Model=none"));
}

TEST(Command, ReportsBadInput) {
  const Report unknown_operation = run_model("{ }\nP0 { pinn(0); }");
  EXPECT_EQ(unknown_operation.status, 2);
  EXPECT_THAT(unknown_operation.error, HasSubstr("test.litmus:3:"));

  EXPECT_THAT(run_model("{ }\nP0 { pin(0); }", "relaxed").error, HasSubstr("usage"));
  EXPECT_EQ(run_model("{ }\nP0 { int none = sweep(0) - 1; int bad = 1 / none; idle(); }").status, 2);
}

}  // namespace
}  // namespace pinproof::model
