// A Table for one choice of page capacities and LSN form.
#pragma once

#include "tsan/workload/tables/paged_session.hpp"

namespace pinproof::stress {

template <class Layout>
class PagedTable : public Table {
 public:
  explicit PagedTable(const TableSetup& setup) : parts_(setup) {}

  std::unique_ptr<Session> connect(impl::BackendId backend, std::uint64_t seed) override {
    return std::make_unique<PagedSession<Layout>>(parts_, backend, Random(seed));
  }

  [[nodiscard]] std::vector<BufferView> buffers() const override {
    std::vector<BufferView> views;
    add_views(views, Relation::heap, *parts_.heap_pool);
    add_views(views, Relation::index, *parts_.index_pool);
    return views;
  }

  void plant_leak() override {
    auto& descriptor = parts_.heap_pool->descriptors[0];
    if (is_planted(Plant::leaked_reference)) {
      impl::add_shared_pin(descriptor.header, 0);
    } else if (is_planted(Plant::leaked_lock)) {
      descriptor.content_lock.lock(impl::LockMode::shared);
    }
  }

 private:
  template <class Pool>
  static void add_views(std::vector<BufferView>& views, Relation relation, const Pool& pool) {
    constexpr auto relaxed = std::memory_order_relaxed;
    for (impl::BufferId buffer = 0; buffer < pool.paging.size; ++buffer) {
      const auto& descriptor = pool.descriptors[buffer];
      const auto& content_lock = descriptor.content_lock.word;
      const auto& io_lock = descriptor.paging.io_lock.word;
      views.push_back({relation, buffer, descriptor.paging.tag_hint.load(relaxed), descriptor.header.peek(),
                       content_lock.load(relaxed), io_lock.load(relaxed), &content_lock, &io_lock});
    }
  }

  TableParts<Layout> parts_;
};

}  // namespace pinproof::stress
