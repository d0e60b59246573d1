// Code that breaks the Platform's rules is told so, and never passes.
#include <cstdlib>
#include <stdexcept>

#include "tests/api/fixture.hpp"

namespace pinproof::test {
namespace {

using Misuse = ApiTest;

struct Word {
  Atomic<int> word;
};

// One thread runs `body`, and another sets the word to 1.
template <class Body>
Result check_against_a_store(Body body) {
  return Scenario<Word>()
      .thread(call("body", body))
      .thread(call("set", [](Word& shared) { shared.word.store(1); }))
      .check();
}

auto is_nondeterministic() {
  return ends_as(Verdict::error, "not deterministic");
}

TEST_F(Misuse, ARareRandomChoice) {
  EXPECT_THAT(check_against_a_store([](Word& shared) { shared.word.store(std::rand() % 100 == 0 ? 3 : 2); }),
              is_nondeterministic());
}

TEST_F(Misuse, AStaticCounterThatShowsOnlyInTheResult) {
  EXPECT_THAT(check_against_a_store([](Word&) {
                static int calls = 0;
                return ++calls > 500;
              }),
              is_nondeterministic());
}

bool global_flag = false;

TEST_F(Misuse, AGlobalThatAnotherThreadSets) {
  Scenario<Word> scenario;
  scenario.thread(call("get", [](Word&) { return global_flag; }));
  scenario.thread(call("set", [](Word& shared) { global_flag = shared.word.load() == 0; }));
  EXPECT_THAT(scenario.check(), is_nondeterministic());
}

struct OrdinaryMember {
  void run() { has_run = true; }

  bool has_run = false;
};

TEST_F(Misuse, AnOrdinaryMember) {
  EXPECT_THAT(check_two_runs<OrdinaryMember>(), ends_as(Verdict::error, "ordinary member"));
  EXPECT_THAT(Scenario<OrdinaryMember>().thread().finally(PINPROOF_CALL(run)).check(),
              ends_as(Verdict::error, "ordinary member"));
}

struct RandomStart {
  [[nodiscard]] bool run() const { return word.load() >= 0; }

  Atomic<int> word{std::rand()};
};

struct RandomSpecification {
  static bool run() { return std::rand() % 2 == 0; }
};

struct AlwaysTrue {
  static bool run() { return true; }
};

TEST_F(Misuse, RandomnessOutsideTheThreads) {
  EXPECT_THAT(check_two_runs<RandomStart>(), is_nondeterministic());
  EXPECT_THAT((Scenario<AlwaysTrue, RandomSpecification>().thread(PINPROOF_CALL(run)).check()),
              is_nondeterministic());
  EXPECT_THAT(Scenario<RandomSpecification>().thread().finally(PINPROOF_CALL(run)).check(),
              is_nondeterministic());
}

struct Thrower {
  static bool run() { throw std::runtime_error("no luck"); }
};

struct ThrowsWhenBuilt : AlwaysTrue {
  ThrowsWhenBuilt() { Thrower::run(); }
};

TEST_F(Misuse, AnException) {
  EXPECT_THAT(check_against_a_store([](Word& shared) { return shared.word.load() == 1 && Thrower::run(); }),
              ends_as(Verdict::error, "threw an exception: no luck"));
  EXPECT_THAT(check_two_runs<ThrowsWhenBuilt>(), ends_as(Verdict::error, "constructor failed"));
  EXPECT_THAT((Scenario<AlwaysTrue, Thrower>().thread(PINPROOF_CALL(run)).check()),
              ends_as(Verdict::error, "the specification threw an exception in run(): no luck"));
}

TEST_F(Misuse, ASpinWithoutRetry) {
  const auto asks_for_retry = ends_as(Verdict::incomplete, "Platform::retry");
  EXPECT_THAT(check_against_a_store([](Word& shared) {
                while (shared.word.load() == 0) {
                }
              }),
              asks_for_retry);
  EXPECT_THAT(check_against_a_store([](Word& shared) {
                for (int old = 0; !shared.word.compare_exchange_weak(old, old + 2);) {
                }
              }),
              asks_for_retry);
  EXPECT_THAT(check_against_a_store([](Word& shared) {
                Platform::retry(0, [&](int& rounds) { return ++rounds > 0 && shared.word.load() == 1; });
              }),
              ends_as(Verdict::incomplete, "carry no count of its rounds"));
}

TEST_F(Misuse, ALoopThatMustEndNeedsNoRetry) {
  EXPECT_TRUE(check_against_a_store([](Word& shared) {
    for (int tries = 0; tries < 20 && shared.word.load() == 0; ++tries) {
    }
    for (int old = 0; !shared.word.compare_exchange_strong(old, old + 2);) {
    }
  }));
}

TEST_F(Misuse, ARoundThatKeepsItsOwnCount) {
  EXPECT_THAT(check_against_a_store([](Word& shared) {
                int rounds = 0;
                Platform::retry([&] { return shared.word.load() == 1 || ++rounds == 1000; });
                Platform::require(rounds < 1000, "patience", "gave up");
              }),
              ends_as(Verdict::error, "Platform::retry"));
}

TEST_F(Misuse, ARoundThatLeavesAFlagForMuchLater) {
  EXPECT_THAT(check_against_a_store([](Word& shared) {
                bool has_waited = false;
                Platform::retry([&] {
                  const bool is_set = shared.word.load() == 1;
                  has_waited |= !is_set;
                  return is_set;
                });
                shared.word.store(2);
                shared.word.store(3);
                return has_waited;
              }),
              ends_as(Verdict::error, "Platform::retry"));
}

TEST_F(Misuse, WhatACallOrALastRoundLeavesBehindIsKept) {
  const Result result = check_against_a_store([](Word& shared) {
    int first = 0;
    int second = 0;
    Platform::call("look", [&] { first = shared.word.load(); });
    Platform::retry([&] { return (second = shared.word.load()) >= 0; });
    shared.word.store(2);
    return std::pair(first, second);
  });
  EXPECT_EQ(result.outcomes, (std::set<Outcome>{{"(0, 0)"}, {"(0, 1)"}, {"(1, 1)"}})) << result;
}

}  // namespace
}  // namespace pinproof::test
