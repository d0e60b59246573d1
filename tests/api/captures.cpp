// Must not compile when CAPTURES is defined: the search could not see `count` change.
#include <pinproof/check.hpp>

auto counting_call() {
#ifdef CAPTURES
  int count = 0;
  return pinproof::call("count", [&count](auto&) { return ++count; });
#else
  return pinproof::call("count", [](auto&, int count) { return count + 1; }, 0);
#endif
}
