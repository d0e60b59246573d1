#include "impl/root_cache.hpp"

#include <gtest/gtest.h>

#include <memory>

#include "impl/tree_insert.hpp"
#include "tests/impl_caches/paged_pool.hpp"

namespace pinproof::test {
namespace {

// Full-sized pages that split early, in a pool far smaller than the tree.
using TreePool = PagedPool<impl::TreePage<impl::NativePlatform>, 16, 1024>;
using PagedTree = impl::Tree<TreePool::Config>;

// With other backends about, the sweep can find every buffer pinned though they never all are.
template <class Body>
auto despite_pins(Body body) {
  for (;;) {
    try {
      return body();
    } catch (const impl::PoolFailure& failure) {
      if (failure.error.cause != impl::PoolError::Cause::all_buffers_pinned) {
        throw;
      }
    }
  }
}

bool is_found_from(const PagedTree& tree, impl::BlockNumber leaf, impl::Key key) {
  for (;;) {
    const impl::ScopedPin pinned = impl::pin_block(tree.backend, leaf);
    const impl::ScopedContentLock lock(tree.backend, pinned.buffer(), impl::LockMode::shared);
    const auto& page = pinned.page();
    if (key <= page.high_key.load()) {
      const std::uint32_t offset = page.first_at_least(key);
      return page.level.load() == impl::leaf_level && offset < page.count.load() &&
             page.entries.at(offset).load().key == key;
    }
    leaf = page.right_link.load();
  }
}

class CachedRoot : public testing::Test {
 protected:
  CachedRoot() {
    tree_state.most_entries = 6;
    impl::open_tree(tree);
  }

  void insert_keys_below(impl::Key end) {
    for (impl::Key key = 0; key < end; ++key) {
      impl::insert_entry(tree, {key});
    }
  }

  std::unique_ptr<TreePool> shared = std::make_unique<TreePool>();
  impl::TreeState<impl::NativePlatform> tree_state;
  TreePool::State state;
  PagedTree tree{shared->backend(state), tree_state};
  impl::RootCache cache;
};

TEST_F(CachedRoot, GivesThePlainDescentsLeafAsTheTreeGrows) {
  for (impl::Key key = 0; key < 300; ++key) {
    impl::insert_entry(tree, {key});
    ASSERT_EQ(impl::find_leaf(tree, cache, key / 2), impl::find_leaf(tree, key / 2));
  }
  EXPECT_EQ(shared->pool.descriptors.at(cache.buffer).tag.load(), tree.root());
  EXPECT_EQ(shared->pin_count(), 0);
}

TEST_F(CachedRoot, NeedsNoMappingLock) {
  insert_keys_below(10);
  const impl::BlockNumber leaf = impl::find_leaf(tree, cache, 9);
  const impl::LockedMapping taken(shared->pool, tree.root(), impl::LockMode::exclusive);
  EXPECT_EQ(impl::find_leaf(tree, cache, 9), leaf);
}

TEST_F(CachedRoot, SurvivesEvictionAndAFailedRead) {
  insert_keys_below(300);
  const impl::BlockNumber leaf = impl::find_leaf(tree, cache, 7);
  for (impl::BlockNumber block = 0; shared->pool.descriptors.at(cache.buffer).tag.load() == tree.root();) {
    block = (block + 1) % tree.root();
    ASSERT_TRUE(impl::pin_block(tree.backend, block));
  }
  shared->store.fails_reads = true;
  EXPECT_THROW(static_cast<void>(impl::find_leaf(tree, cache, 7)), impl::PoolFailure);
  EXPECT_EQ(shared->pin_count(), 0);
  shared->store.fails_reads = false;
  EXPECT_EQ(impl::find_leaf(tree, cache, 7), leaf);
}

TEST_F(CachedRoot, ThreadsFindTheirKeysBesideSplitsAndEviction) {
  constexpr impl::Key backends = 3;
  constexpr impl::Key keys = 900;
  std::atomic<int> found = 0;
  run_backends(backends, [&](impl::BackendId id) {
    TreePool::State its_state{id};
    const PagedTree its_tree{shared->backend(its_state), tree_state};
    impl::RootCache its_cache;
    for (auto turn = static_cast<impl::Key>(id); turn < keys; turn += backends) {
      const impl::Key key = turn * 7 % keys;
      despite_pins([&] { impl::insert_entry(its_tree, {key}); });
      found += despite_pins(
          [&] { return is_found_from(its_tree, impl::find_leaf(its_tree, its_cache, key), key); });
    }
  });
  EXPECT_EQ(found, keys);
  EXPECT_EQ(shared->pin_count(), 0);
}

}  // namespace
}  // namespace pinproof::test
