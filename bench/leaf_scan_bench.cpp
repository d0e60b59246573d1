// One lookup on one hot leaf, from every thread: what each way of reading its LSN costs each kind of scan.
#include <string>

#include "bench/fixture.hpp"
#include "impl/bitmap_scan.hpp"

namespace pinproof::bench {
namespace {

enum class Lookup : std::uint8_t { plain, index_only, bitmap };
enum class LsnRead : std::uint8_t { every_leaf, when_pin_dropped };

constexpr std::size_t leaf_capacity = 400;
constexpr impl::Key wanted_key = 123;

// The heap is left out, so that the leaf is all that threads share.
template <template <class> class LsnForm>
class HotLeaf {
 public:
  using Config = ResidentConfig<impl::LeafPage<impl::NativePlatform, leaf_capacity>, LsnForm>;

  HotLeaf() {
    for (std::uint32_t slot = 0; slot < leaf_capacity; ++slot) {
      pool.frames[0].page.insert({static_cast<impl::Key>(slot), {0, slot}});
    }
  }

  impl::BufferPool<Config> pool;
};

// As before PostgreSQL 18: the LSN is read with the entries, whether or not anything will compare it.
template <class Config>
std::optional<std::uint32_t> read_leaf_and_lsn(const impl::Backend<Config>& index,
                                               impl::PositionIn<Config>& scan) {
  const bool drops_pin = std::exchange(scan.drops_pin, 0) != 0;
  const std::optional<std::uint32_t> count = impl::read_leaf_with(index, scan, [&](const auto& page) {
    scan.leaf.saved_lsn = impl::read_lsn(index, scan.next_block);
    impl::copy_leaf(page, scan);
  });
  if (drops_pin) {
    impl::unpin(index, std::exchange(scan.leaf.pinned, impl::no_buffer));
  }
  scan.drops_pin = drops_pin;
  return count;
}

template <template <class> class LsnForm>
void look_up(benchmark::State& run, Lookup lookup, LsnRead lsn_read, bool has_checksums) {
  using Config = typename HotLeaf<LsnForm>::Config;
  static HotLeaf<LsnForm> leaf;
  FreeLog log{has_checksums};
  auto pins = state_of_thread<Config>(run);
  const impl::Backend<Config> index{leaf.pool, log, pins};
  const impl::KeyRange range{wanted_key, wanted_key};
  const impl::ScanKind kind = lookup == Lookup::plain ? impl::ScanKind::plain : impl::ScanKind::index_only;
  auto scan = lookup == Lookup::bitmap ? impl::begin_bitmap_scan(index, 0, 1, range)
                                       : impl::begin_scan(index, 0, kind, 1, range);
  impl::TidBitmap<1, leaf_capacity> bitmap;
  const auto read = [&](const impl::Backend<Config>& backend, impl::PositionIn<Config>& position) {
    return lsn_read == LsnRead::every_leaf ? read_leaf_and_lsn(backend, position)
                                           : impl::read_leaf(backend, position);
  };
  for ([[maybe_unused]] auto iteration : run) {
    scan.next_block = 0;
    const auto matches =
        lookup == Lookup::bitmap ? impl::add_leaf_to_bitmap(index, scan, bitmap, read) : read(index, scan);
    expect(matches == 1U, "the lookup does not find its key");
    impl::release_leaf(index, scan);
  }
  run.SetItemsProcessed(run.iterations());
}

[[maybe_unused]] const bool are_lookups_registered = [] {
  for (const auto& [lookup, lookup_name] :
       {std::pair{Lookup::plain, "plain"}, {Lookup::index_only, "index-only"}, {Lookup::bitmap, "bitmap"}}) {
    for (const bool has_checksums : {true, false}) {
      const std::string prefix =
          std::string("leaf/") + lookup_name + (has_checksums ? "/checksums-on/" : "/checksums-off/");
      const auto add = [&, its_lookup = lookup](const char* name, auto function, LsnRead lsn_read) {
        benchmark::RegisterBenchmark((prefix + name).c_str(), function, its_lookup, lsn_read, has_checksums)
            ->Apply(by_thread_count);
      };
      add("every-leaf", look_up<impl::HeaderLockedLsn>, LsnRead::every_leaf);
      add("when-pin-dropped", look_up<impl::HeaderLockedLsn>, LsnRead::when_pin_dropped);
      add("lock-free", look_up<impl::AtomicLsn>, LsnRead::when_pin_dropped);
    }
  }
  return true;
}();

}  // namespace
}  // namespace pinproof::bench
