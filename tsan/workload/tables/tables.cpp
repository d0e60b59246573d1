#include "tsan/workload/tables/paged_table.hpp"

namespace pinproof::stress {

std::unique_ptr<Table> open_small_table_with_halves(const TableSetup& setup) {
  return std::make_unique<PagedTable<SmallLayout<impl::HeaderLockedLsn>>>(setup);
}

std::unique_ptr<Table> open_small_table_with_descriptor(const TableSetup& setup) {
  return std::make_unique<PagedTable<SmallLayout<impl::DescriptorLsn>>>(setup);
}

std::unique_ptr<Table> open_production_table(const TableSetup& setup) {
  using Layout = TableLayout<impl::AtomicLsn, impl::heap_page_capacity, 18, impl::tree_page_capacity>;
  return std::make_unique<PagedTable<Layout>>(setup);
}

}  // namespace pinproof::stress
