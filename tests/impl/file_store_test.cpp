// The page file: its size, what damage it notices, and that files of version 1 still open.
#include <fstream>

#include "impl/index_scan.hpp"
#include "impl/tree.hpp"
#include "tests/impl/paged_fixture.hpp"

namespace pinproof::impl {
namespace {

using FullHeapPage = HeapPage<NativePlatform>;
using FullTreePage = TreePage<NativePlatform>;

static_assert(sizeof(FullHeapPage::Image) <= largest_page_image &&
              sizeof(HeapPage<NativePlatform, heap_page_capacity + 1>::Image) > largest_page_image);
static_assert(sizeof(FullTreePage::Image) <= largest_page_image &&
              sizeof(Frame<PagedConfig<FullTreePage, 1>>) <= page_size);

class PageFile : public testing::Test {
 protected:
  PageFile() {
    EXPECT_EQ(store.write(0, StoredPage<int>{11, 100}), 0);
    EXPECT_EQ(store.write(1, StoredPage<int>{12, 101}), 0);
  }

  void flip_bit(std::size_t offset, int bit) const {
    std::fstream bytes(file.path, std::ios::in | std::ios::out | std::ios::binary);
    const int old = bytes.seekg(static_cast<std::streamoff>(offset)).get();
    bytes.seekp(static_cast<std::streamoff>(offset)).put(static_cast<char>(old ^ (1 << bit)));
  }

  TemporaryFile file;
  FileStore store{file.path};
  StoredPage<int> page;
};

TEST_F(PageFile, HoldsPagesOf8KiB) {
  EXPECT_EQ(std::filesystem::file_size(file.path), 2 * 8192);
  EXPECT_EQ(store.block_count(), 2);
  EXPECT_EQ(store.sync(), 0);
  ASSERT_EQ(FileStore(file.path).read(1, page), 0);
  EXPECT_EQ(page.lsn, 12);
  EXPECT_EQ(page.image, 101);
}

TEST_F(PageFile, NoticesAFlippedBitAnywhere) {
  for (std::size_t offset = 0; offset < page_size; offset += offset < 64 ? 1 : 127) {
    flip_bit(offset, static_cast<int>(offset % 8));
    EXPECT_EQ(store.read(0, page), EBADMSG) << offset;
    flip_bit(offset, static_cast<int>(offset % 8));
  }
  EXPECT_EQ(store.read(0, page), 0);
}

TEST_F(PageFile, NoticesAMisplacedPageAndAHole) {
  std::string bytes(page_size, 0);
  std::fstream stream(file.path, std::ios::in | std::ios::out | std::ios::binary);
  stream.read(bytes.data(), page_size);
  stream.seekp(3 * page_size).write(bytes.data(), page_size).flush();
  EXPECT_EQ(store.read(2, page), EBADMSG);
  EXPECT_EQ(store.read(3, page), EBADMSG);
}

TEST_F(PageFile, NoticesAShortFileAndAnotherPageType) {
  StoredPage<std::int64_t> wider;
  EXPECT_EQ(store.read(0, wider), ENOTSUP);
  std::filesystem::resize_file(file.path, page_size + 100);
  EXPECT_EQ(store.block_count(), 1);
  EXPECT_EQ(store.read(1, page), ENODATA);
}

TEST_F(PageFile, NamesAFileThatCannotBeOpened) {
  EXPECT_THAT([&] { FileStore(file.path + "/pages"); },
              testing::ThrowsMessage<std::system_error>(testing::HasSubstr("/pages: Not a directory")));
}

// examples/engine wrote these, for 700 rows with the keys 0, 3, 6 and so on.
TEST(StoredFiles, Version1StillOpens) {
  const auto copy_of = [](const char* name, const TemporaryFile& copy) {
    std::filesystem::copy_file(std::filesystem::path(PINPROOF_SOURCE_DIR) / "tests/impl/pages-v1" / name,
                               copy.path, std::filesystem::copy_options::overwrite_existing);
    return copy.path;
  };
  const TemporaryFile heap_file;
  const TemporaryFile index_file;
  PagedPool<PagedConfig<FullHeapPage, 2>> heap_pool(copy_of("heap", heap_file));
  PagedPool<PagedConfig<FullTreePage, 2>> index_pool(copy_of("index", index_file));
  TreeState<NativePlatform> state(index_pool.store.file.block_count());
  const Tree tree{index_pool.backend(), state};
  open_tree(tree);
  EXPECT_NE(tree.root(), first_leaf_block);

  const auto visibility = std::make_unique<Heap<PagedConfig<FullHeapPage, 2>>::Map>();
  IndexScan scan(tree.backend, Heap{heap_pool.backend(), *visibility}, {.snapshot = 2});
  Key rows = 0;
  while (const std::optional<ScannedRow> row = scan.next()) {
    EXPECT_EQ(row->key, 3 * rows++);
  }
  EXPECT_EQ(rows, 700);
}

}  // namespace
}  // namespace pinproof::impl
