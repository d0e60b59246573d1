// docs/cxx.md shows the example as it is, and what it really prints.
#include <fstream>
#include <sstream>

#include "examples/seqlock/seqlock.hpp"
#include "tests/api/fixture.hpp"

namespace pinproof::test {
namespace {

using Manual = ApiTest;

std::string text_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::vector<std::string> blocks_in(const std::string& language) {
  const std::string page = text_of("docs/cxx.md");
  const std::string opening = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (std::size_t start = 0; (start = page.find(opening, start)) != std::string::npos;) {
    start += opening.size();
    blocks.push_back(page.substr(start, page.find("```", start) - start));
  }
  return blocks;
}

TEST_F(Manual, EveryCodeBlockIsPartOfTheExample) {
  const std::string code =
      text_of("examples/seqlock/seqlock.hpp") + text_of("examples/seqlock/seqlock_test.cpp");
  ASSERT_EQ(blocks_in("cpp").size(), 3);
  for (const std::string& block : blocks_in("cpp")) {
    EXPECT_THAT(code, testing::HasSubstr(block));
  }
  EXPECT_THAT(blocks_in("cmake"), testing::ElementsAre(text_of("examples/seqlock/CMakeLists.txt")));
}

struct SequentialPair {
  void write(int first, int second) { value = {first, second}; }
  [[nodiscard]] std::pair<int, int> read() const { return value; }

  std::pair<int, int> value;
};

TEST_F(Manual, TheReportIsReal) {
  Scenario<Seqlock<Platform, false>, SequentialPair> scenario;
  scenario.thread(PINPROOF_CALL(write, 1, 2)).thread(PINPROOF_CALL(read));
  EXPECT_THAT(blocks_in("text"), testing::ElementsAre(scenario.check().report));
}

}  // namespace
}  // namespace pinproof::test
