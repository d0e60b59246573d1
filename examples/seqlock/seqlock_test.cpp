#include "seqlock.hpp"

#include <gtest/gtest.h>

#include <pinproof/check.hpp>
#include <pinproof/impl/native_platform.hpp>

// The sequential specification: what the methods do when nothing runs beside them.
struct Pair {
  void write(int first, int second) { value = {first, second}; }
  [[nodiscard]] std::pair<int, int> read() const { return value; }

  std::pair<int, int> value;
};

TEST(Seqlock, IsLinearizable) {
  pinproof::Scenario<Seqlock<pinproof::Platform>, Pair> scenario;
  scenario.thread(PINPROOF_CALL(write, 1, 2), PINPROOF_CALL(write, 3, 4));
  scenario.thread(PINPROOF_CALL(read), PINPROOF_CALL(read));
  EXPECT_TRUE(scenario.check());
}

TEST(Seqlock, TearsWithoutItsFences) {
  pinproof::Scenario<Seqlock<pinproof::Platform, false>, Pair> scenario;
  scenario.thread(PINPROOF_CALL(write, 1, 2));
  scenario.thread(PINPROOF_CALL(read));
  const pinproof::Result result = scenario.check();
  EXPECT_EQ(result.verdict, pinproof::Verdict::not_linearizable) << result;
  EXPECT_TRUE(scenario.check({.memory_model = pinproof::MemoryModel::sc}));
}

TEST(Seqlock, RunsOnRealAtomics) {
  Seqlock<pinproof::impl::NativePlatform> seqlock;
  seqlock.write(1, 2);
  EXPECT_EQ(seqlock.read(), std::pair(1, 2));
}
