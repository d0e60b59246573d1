// The kinds of table that the workload takes in turn.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace pinproof::stress {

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
  std::uint32_t most_buffers = 32;  // in each pool: fewer than the heap or the tree has pages
};

inline constexpr std::uint32_t largest_pool = 32;
inline constexpr std::uint32_t most_keys = 2048;
inline constexpr std::uint32_t most_blocks = 8192;

}  // namespace pinproof::stress
