// A buffer descriptor with its page, and the state that all buffers share.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>

#include "model/engine/cells.hpp"
#include "model/page_lsn.hpp"
#include "model/world.hpp"

namespace pinproof::model {

// The state word, as PostgreSQL 18 lays it out.
inline constexpr Word refcount_one = 1;
inline constexpr Word refcount_mask = (1U << 18) - 1;
inline constexpr Word usage_one = 1U << 18;
inline constexpr Word usage_mask = 15 * usage_one;
inline constexpr Word bm_locked = 1U << 22;
inline constexpr Word bm_dirty = 1U << 23;
inline constexpr Word bm_valid = 1U << 24;
inline constexpr Word bm_tag_valid = 1U << 25;
inline constexpr Word bm_just_dirtied = 1U << 28;
inline constexpr Word bm_pin_count_waiter = 1U << 29;
inline constexpr Word bm_permanent = 1U << 31;
inline constexpr int max_usage_count = 5;

constexpr int refcount_of(Word state) {
  return static_cast<int>(state & refcount_mask);
}

constexpr int usage_of(Word state) {
  return static_cast<int>((state & usage_mask) / usage_one);
}

enum class LockMode : std::uint8_t { none, share, exclusive };

enum class PageKind : std::uint8_t { numbered, table };

// PGPROC, for every backend.
struct Backends {
  explicit Backends(World& world);

  std::deque<Atomic> latches;
  // The state word as lock_buf_hdr found it, with the lock bit; 0 without a header lock.
  Private<Word> locked_state;
};

// The write-ahead log, reduced to the LSN of its last record.
class Log {
 public:
  explicit Log(Machine& machine) : end_(machine, scenario::first_lsn) {}

  // XLogInsert.
  Lsn insert() { return end_.fetch_add(scenario::log_record_size) + scenario::log_record_size; }

  [[nodiscard]] bool has_given(Lsn lsn) {
    return lsn >= scenario::first_lsn && (lsn - scenario::first_lsn) % scenario::log_record_size == 0 &&
           lsn <= end_.inspect();
  }

 private:
  Atomic end_;
};

struct Buffer {
  // Also registers the checks for leaked pins and locks. `label` is the index in a location's name.
  Buffer(World& world, const std::string& label, Log& wal, PageKind kind);

  void require_pin();
  void require_header_lock();
  void require_content_lock();
  void require_exclusive_lock();

  // Machine::join_next_step, for the table's pages only. Numbered buffers are there to test pins and
  // locks themselves, so they keep every step.
  void join_next_step_on_table() {
    if (is_table_page) {
      machine.join_next_step();
    }
  }

  Machine& machine;
  Backends& backends;
  Log& log;
  // BM_PERMANENT, which never changes here.
  bool logged;
  bool checksums;
  bool is_table_page;

  Atomic state;
  Plain<int> wait_backend;
  Atomic content_lock;
  std::unique_ptr<PageLsn> lsn;

  Private<int> private_refcount;
  Private<bool> holds_header;
  Private<LockMode> held_lock;

 private:
  void check_nothing_is_held();
  void check_final_state() const;
};

// One of the buffers that a scenario names by number.
struct NumberedBuffer : Buffer {
  NumberedBuffer(World& world, int number, Log& wal);

  Plain<int> tag;
  Plain<int> value;
};

struct BufferPool {
  explicit BufferPool(World& world);

  Log log;
  std::deque<NumberedBuffer> buffers;
};

// Defines an operation whose first argument is a buffer's number. `body` takes that buffer, and the
// second argument if there is one.
template <class Body>
void define_buffer_operation(World& world, const std::string& name, Body body) {
  world.define_operation(name, [&pool = world.part<BufferPool>(), body](Arguments arguments) {
    NumberedBuffer& buffer = pool.buffers[static_cast<std::size_t>(arguments[0])];
    if constexpr (std::is_invocable_v<Body, NumberedBuffer&>) {
      return body(buffer);
    } else {
      return body(buffer, static_cast<int>(arguments[1]));
    }
  });
}

}  // namespace pinproof::model
