// The models of the `pool`, `tree` and `bitmap` worlds, where the built-in scenarios do not go.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/model/run_model.hpp"

namespace pinproof::model {
namespace {

TEST(Pool, ADiscardStopsWaitingWhenTheBufferGetsAnotherBlock) {
  expect_outcomes(R"({ world = pool; blocks = 2; cached = 1; }
    P0 { int a = pin_block(1); idle(); }
    P1 { discard_block(0); })",
                  {{0}});
}

TEST(Pool, ADiscardWaitsForEverForAnIdlePin) {
  EXPECT_THAT(run_model(R"({ world = pool; cached = 1; }
    P0 { pin_block(0); signal(0); idle(); }
    P1 { await(0); discard_block(0); })")
                  .failures,
              testing::ElementsAre("hang discard_block"));
}

TEST(Pool, ACheckpointWritesAPageThatItsOwnBackendPins) {
  expect_outcomes(R"({ world = pool; failing_writes = 1; }
    P0 { pin_block(0); write_block(0, 3); int a = checkpoint(); int b = checkpoint(); unpin_block(0);
         discard_block(0); }
    locations [content[0];])",
                  {{3, 0, 3}});
}

TEST(Tree, GrowsByLevelsInEitherDirection) {
  expect_outcomes(R"({ world = tree; }
    P0 { for (int key = 1; key <= 6; key++) tree_insert(key); int a = tree_scan(2, 5); })",
                  {{0b111100}});
  expect_outcomes(R"({ world = tree; capacity = 3; }
    P0 { for (int key = 15; key >= 1; key--) tree_insert(key); int a = array_scan(0xAAAA); })",
                  {{0xAAAA}});
}

TEST(Tree, AnInsertFindsAParentThatItsDescentDidNotSee) {
  expect_outcomes(R"({ world = tree; keys = {2, 4}; }
    P0 { tree_insert(6); }
    P1 { tree_insert(8); }
    locations [keys;])",
                  {{0b101010100}});
}

TEST(Tree, OutgrowingThePoolIsAnError) {
  EXPECT_THAT(
      run_model("{ world = tree; }\nP0 { for (int key = 1; key <= 15; key++) tree_insert(key); }").error,
      testing::HasSubstr("outgrows its pool"));
}

TEST(Tree, ADuplicateKeyIsUnsound) {
  EXPECT_THAT(run_model("{ world = tree; keys = {2}; }\nP0 { tree_insert(2); }").failures,
              testing::ElementsAre("assertion tree-is-sound"));
}

TEST(Bitmap, AWorkerMustKeepToItsOrder) {
  for (const std::string body : {"attach_iterator();", "publish_iterator(1);", "elect_builder();",
                                 "elect_builder(); elect_builder();"}) {
    EXPECT_THAT(run_model("{ world = bitmap; }\nP0 { " + body + " }").failures,
                testing::ElementsAre("assertion worker-is-in-order"))
        << body;
  }
}

TEST(Bitmap, AnUnorderedResetIsARace) {
  EXPECT_THAT(run_model(R"({ world = bitmap; }
    P0 { elect_builder(); publish_iterator(1); signal(0); reset_for_rescan(); }
    P1 { await(0); if (!elect_builder()) attach_iterator(); idle(); })")
                  .failures,
              testing::Contains("race iterator"));
}

}  // namespace
}  // namespace pinproof::model
