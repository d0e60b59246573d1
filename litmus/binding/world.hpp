// The small world of a PG scenario, made of impl/'s types over any Platform.
#pragma once

#include <array>
#include <cstdint>

#include "impl/kill_items.hpp"
#include "impl/vacuum.hpp"
#include "scenario/settings.hpp"

namespace pinproof::binding {

// The transactions of docs/scenarios.md. Every snapshot is `running`: it sees the two before, and no later.
namespace xid {
inline constexpr impl::Xid loader = 1;
inline constexpr impl::Xid deleter = 2;
inline constexpr impl::Xid running = 3;
}  // namespace xid

// A log that keeps only its position.
template <class Platform>
struct CountingLog {
  CountingLog(bool enabled, bool checksums) : enabled_(enabled), checksums_(checksums) {}

  [[nodiscard]] bool is_enabled() const { return enabled_; }
  [[nodiscard]] bool logs_hints() const { return checksums_; }
  [[nodiscard]] static impl::Lsn redo_pointer() { return scenario::first_lsn; }
  impl::Lsn log_image(impl::BufferId buffer) { return log_change(buffer); }
  // Relaxed, so that the log lends the protocols no ordering.
  impl::Lsn log_change(impl::BufferId /*buffer*/) {
    return position.fetch_add(scenario::log_record_size, std::memory_order_relaxed) +
           scenario::log_record_size;
  }

  typename Platform::template Atomic<impl::Lsn> position{scenario::first_lsn};

 private:
  bool enabled_;
  bool checksums_;
};

// All that a backend keeps between operations.
struct PrivateState {
  explicit PrivateState(impl::BackendId id = 0) : data{id}, heap{id}, index{id} {}

  impl::BackendState<scenario::max_buffers> data;
  impl::BackendState<1> heap;
  impl::BackendState<scenario::max_leaves> index;
  impl::BufferId locked_header = impl::no_buffer;
  impl::BufferState header_state;  // the holder's copy
  std::uint32_t has_begun_scan = 0;
  impl::DeadTids<scenario::heap_capacity> dead_tids;
  std::uint32_t padding = 0;  // named, so that equal states are equal bytes
  impl::ScanPosition<scenario::leaf_capacity> scan;
};

template <class PlatformType, template <class> class LsnFormTemplate>
struct World {
  using Platform = PlatformType;

  template <class PageType, std::size_t Buffers>
  struct Config {
    using Platform = PlatformType;
    using Page = PageType;
    using LsnForm = LsnFormTemplate<Platform>;
    using Log = CountingLog<Platform>;
    static constexpr std::size_t buffers = Buffers;
    static constexpr std::size_t backends = scenario::max_backends;
    static constexpr std::size_t pins_per_backend = Buffers;
  };

  using DataConfig = Config<typename Platform::template Plain<std::int32_t>, scenario::max_buffers>;
  using HeapConfig = Config<impl::HeapPage<Platform, scenario::heap_capacity>, 1>;
  using IndexConfig = Config<impl::LeafPage<Platform, scenario::leaf_capacity>, scenario::max_leaves>;

  explicit World(const scenario::Settings& scenario_settings)
      : settings(scenario_settings),
        data_log(true, settings.checksums),
        heap_log(settings.logged, settings.checksums),
        index_log(settings.logged, settings.checksums) {
    for (auto& descriptor : data.descriptors) {
      descriptor.header.word.store(descriptor.header.peek().bits +
                                   settings.usage * impl::BufferState::one_use);
    }
    for (int leaf = 0; leaf + 1 < settings.leaves; ++leaf) {
      index.frames.at(leaf).page.high_key.store(settings.high_key(leaf));
      index.frames.at(leaf).page.right_link.store(leaf + 1);
    }
    visibility.set(0, true);
    for (int slot = 0; slot < settings.row_count(); ++slot) {
      add_row(slot);
    }
  }

  scenario::Settings settings;
  CountingLog<Platform> data_log;
  // LSNs are compared only within a page, so one log for both would add interleavings and nothing else.
  CountingLog<Platform> heap_log;
  CountingLog<Platform> index_log;
  typename impl::Heap<HeapConfig>::Map visibility;
  std::array<typename Platform::template Atomic<std::uint32_t>, scenario::max_events> events;
  impl::BufferPool<DataConfig> data{scenario::first_lsn};
  impl::BufferPool<HeapConfig> heap{scenario::first_lsn};
  impl::BufferPool<IndexConfig> index{scenario::first_lsn};

 private:
  void add_row(int slot) {
    const scenario::Row row = settings.rows.at(slot);
    const impl::Key key = scenario::Settings::key_of_row(slot);
    const impl::Tuple tuple{impl::Tuple::Use::normal, key, xid::loader,
                            row == scenario::Row::dead ? xid::deleter : impl::no_xid};
    heap.frames[0].page.slots.at(slot).store(
        row == scenario::Row::pruned ? impl::Tuple{impl::Tuple::Use::pruned} : tuple);
    index.frames.at(settings.leaf_of_row(slot)).page.insert({key, {0, static_cast<std::uint32_t>(slot)}});
    if (row != scenario::Row::live) {
      visibility.set(0, false);
    }
  }
};

}  // namespace pinproof::binding
