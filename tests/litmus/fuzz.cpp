// A libFuzzer target: any bytes are either refused with an InputError or run. See docs/language.md.
#include <cstdint>

#include "tests/litmus/harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pinproof::litmus;
  try {
    const Test test = harness::compile_text({reinterpret_cast<const char*>(data), size});
    for (const auto& outcome : harness::explore(*test.script, 50).outcomes) {
      test.condition.proposition(outcome);
    }
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
