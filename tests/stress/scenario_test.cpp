// The litmus part. A planted fault that needs luck gets so many runs that it will have it, and ends at the
// first.
#include <map>

#include "tests/cli/command.hpp"

namespace pinproof::test {
namespace {

using testing::HasSubstr;

class StressScenario : public CommandTest {
 protected:
  Finished stress(const std::string& text, const std::string& options = "--runs 50") {
    write("test.litmus", text);
    return shell("pinproof stress test.litmus --format json " + options);
  }
};

constexpr const char* writer_and_reader = R"(PG writer-and-reader
{ buffers = 1; }
P0 { pin(0); lock_exclusive(0); write(0, 1); log_change(0); unlock(0); unpin(0); }
P1 { pin(0); lock_shared(0); int seen = read(0); unlock(0); unpin(0); }
forall (dirty[0]=1)
)";

TEST_F(StressScenario, TheHistogramCountsEveryRunAndTheDelaysVaryTheOutcome) {
  const Finished run = stress(writer_and_reader, "--runs 300");
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  const Json result = run.result();
  EXPECT_EQ(result.at("verdict"), "pass");
  EXPECT_EQ(result.at("predicted_outcomes"), 2);
  std::map<int, int> runs_by_value;
  for (const Json& row : result.at("histogram")) {
    runs_by_value[row.at("outcome").at("1:seen")] = row.at("count");
  }
  EXPECT_GT(runs_by_value[0], 0);
  EXPECT_GT(runs_by_value[1], 0);
  EXPECT_EQ(runs_by_value[0] + runs_by_value[1], 300);
  EXPECT_FALSE(Json::parse(run.out).contains("workload"));
}

// Without their symmetry these would have 3^16 states.
TEST_F(StressScenario, ManyIdenticalBackendsGetAPrediction) {
  const Finished run = stress(read_file(PINPROOF_SOURCE_DIR "/litmus/large/sixteen-pinners.litmus"),
                              "--runs 5 --max-memory 100");
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_EQ(run.result().at("runs"), 5);
}

TEST_F(StressScenario, EveryProtocolRuns) {
  const Json listed = Json::parse(shell("pinproof list --format json").out);
  std::map<std::string, Json> smallest;
  for (const Json& scenario : listed.at("scenarios")) {
    const std::string text = read_file(PINPROOF_SOURCE_DIR "/" + scenario.at("file").get<std::string>());
    if (scenario.at("expected") != "pass" || !text.starts_with("PG")) {
      continue;
    }
    if (Json& chosen = smallest[scenario.at("protocol")];
        chosen.is_null() || scenario.at("threads") < chosen.at("threads")) {
      chosen = scenario;
    }
  }
  ASSERT_GE(smallest.size(), 8U);
  std::string files;
  for (const auto& [protocol, scenario] : smallest) {
    files += " " + scenario.at("file").get<std::string>();
  }
  const Finished run = shell("pinproof stress --format json --runs 30" + files);
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_EQ(run.results().size(), smallest.size());
}

TEST_F(StressScenario, AnUnpredictedOutcomeFails) {
  const Finished run = stress(writer_and_reader, "--runs 20 --plant no-dirty-mark");
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.result().at("verdict"), "mismatch");
  EXPECT_EQ(run.result().at("histogram").at(0).at("predicted"), false);
  EXPECT_THAT(shell("pinproof stress test.litmus --runs 20 --plant no-dirty-mark").out,
              HasSubstr("dirty[0]=0  <- not predicted"));
}

TEST_F(StressScenario, APlantedRaceIsReportedWhateverTheEnvironmentSays) {
  write("test.litmus", writer_and_reader);
  const Finished run = shell(
      "TSAN_OPTIONS='report_bugs=0 exitcode=0 log_path=hidden' pinproof stress test.litmus --runs 1000000 "
      "--plant relaxed-unlock");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("writer-and-reader: race."));
  EXPECT_THAT(run.out, HasSubstr("WARNING: ThreadSanitizer: data race"));
  EXPECT_THAT(run.out, testing::Not(HasSubstr(": pass")));
}

TEST_F(StressScenario, AStallNamesTheWait) {
  const Finished run = stress(R"(PG cleanup
{ buffers = 1; }
P0 { pin(0); await(0); lock_for_cleanup(0); unlock(0); unpin(0); }
P1 { pin(0); signal(0); unpin(0); }
forall (refcount[0]=0)
)",
                              "--runs 1000000 --plant lost-wakeup --stall-seconds 2");
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.result().at("verdict"), "hang");
  EXPECT_EQ(run.result().at("report"),
            "P0: asleep in its script > lock_for_cleanup > wait on latch\nP1: done\n");
}

TEST_F(StressScenario, CFilesRunOnRealAtomicsOfEveryWidth) {
  const Finished run = stress(R"(C widths
{ uint8 small = 255; uint16 middle = 65535; uint64 wide = 4294967295; }
P0(int* data, atomic_int* flag, uint8* small, uint64* wide) {
  *data = 7;
  atomic_store_explicit(flag, 1, memory_order_release);
  futex_wake(flag);
  atomic_fetch_add_explicit(small, 2, memory_order_relaxed);
  atomic_fetch_add_explicit(wide, 1, memory_order_relaxed);
}
P1(int* data, atomic_int* flag, uint16* middle) {
  while (atomic_load_explicit(flag, memory_order_acquire) == 0) { futex_wait(flag, 0); }
  int seen = *data;
  uint16 expected = 65535;
  atomic_compare_exchange_strong(middle, &expected, 3);
}
forall (1:seen=7 /\ small=1 /\ middle=3 /\ wide=4294967296)
)");
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_EQ(run.result().at("histogram").at(0).at("outcome"),
            Json({{"1:seen", 7}, {"small", 1}, {"middle", 3}, {"wide", 4294967296}}));
}

TEST_F(StressScenario, WhatIsNotRunIsListedAndIsNoPass) {
  const Finished fenced = stress(R"(C fenced
{ }
P0(int* data, atomic_int* flag) {
  *data = 1;
  atomic_thread_fence(memory_order_release);
  atomic_store_explicit(flag, 1, memory_order_relaxed);
}
P1(int* data, atomic_int* flag) {
  int seen = 1;
  if (atomic_load_explicit(flag, memory_order_acquire)) { seen = *data; }
}
forall (1:seen=1)
)");
  EXPECT_EQ(fenced.status, 3);
  EXPECT_TRUE(fenced.results().empty());
  EXPECT_THAT(Json::parse(fenced.out).at("not_run").at(0).at("reason"), HasSubstr("cannot see fences"));

  const Finished wrong = shell("pinproof stress litmus/header-lock/wrong-subtracting-unpin.litmus");
  EXPECT_EQ(wrong.status, 3);
  EXPECT_THAT(wrong.out, HasSubstr("not run, since it is meant to end in `assertion`"));
}

TEST_F(StressScenario, AFileThatTheExplorerDoesNotPassFails) {
  const Finished leak = stress("PG leak\n{ buffers = 1; }\nP0 { pin(0); }\nforall (refcount[0]=1)\n");
  EXPECT_EQ(leak.status, 1);
  EXPECT_EQ(leak.result().at("verdict"), "assertion");

  const Finished cut_short = shell("pinproof stress eviction --runs 1 --timeout 0.000001");
  EXPECT_EQ(cut_short.status, 3);
  EXPECT_THAT(cut_short.out, HasSubstr("incomplete. It was not run"));

  const Finished unreadable = stress("PG broken\n{ }\nP0 { pinn(0); }\n");
  EXPECT_EQ(unreadable.status, 2);
  EXPECT_THAT(unreadable.err, HasSubstr("test.litmus:3:"));
}

}  // namespace
}  // namespace pinproof::test
