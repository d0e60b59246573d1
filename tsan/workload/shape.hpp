// The kinds of table that the workload takes in turn.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace pinproof::stress {

inline constexpr std::uint32_t largest_pool = 48;
inline constexpr std::uint32_t most_keys = 2048;
inline constexpr std::uint32_t most_blocks = 8192;

class Table;
struct TableSetup;

// Page capacities and the LSN's form are template arguments, so tables/ compiles impl/ once for each choice.
std::unique_ptr<Table> open_small_table_with_halves(const TableSetup& setup);
std::unique_ptr<Table> open_small_table_with_descriptor(const TableSetup& setup);
std::unique_ptr<Table> open_production_table(const TableSetup& setup);

struct Shape {
  const char* name;  // under which its rounds are counted
  std::unique_ptr<Table> (*open)(const TableSetup&);
  std::uint32_t most_entries;  // on a page of the tree
  bool is_logged = true;
  bool has_checksums = true;
  std::uint32_t keys = 48;
  bool starts_loaded = false;
  // Each pool has a buffer for each backend, within these limits. The heap and the tree have more pages.
  std::uint32_t fewest_buffers = largest_pool;
  std::uint32_t most_buffers = largest_pool;
};

}  // namespace pinproof::stress
