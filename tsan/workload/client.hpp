// One backend of the workload: it picks operations at random, and has the oracle check each.
#pragma once

#include "tsan/workload/ledger.hpp"
#include "tsan/workload/table.hpp"
#include "tsan/workload/transactions.hpp"

namespace pinproof::stress {

// Lets at most so many backends do a thing at once.
template <int Most>
class Quota {
 public:
  [[nodiscard]] bool try_take() {
    const int taken = taken_.load();
    return taken < Most && taken_.replace(taken, taken + 1);
  }
  void give_back() { taken_.fetch_add(-1); }

 private:
  Relaxed<int> taken_;
};

// What the clients of one table share, beside the table.
struct Database {
  explicit Database(std::uint32_t backends) : transactions(backends) {}

  // Blocks at the start of the index that are kept empty. Each VACUUM hands a few to the splits, as a free
  // space map would, so that entries move into blocks that it has passed.
  static constexpr impl::BlockNumber reserved_blocks = 24;

  struct alignas(4) Vacuum {
    enum class Phase : std::uint16_t { none, running, may_be_cancelled, cancelled };

    Phase phase = Phase::none;
    std::uint16_t backend = 0;
  };

  Transactions transactions;
  Ledger ledger;
  Journal journal;
  Fenced<Vacuum> vacuum;
  Relaxed<impl::BlockNumber> blocks_handed_out;
  Relaxed<std::uint32_t> vacuums_begun;
  // A mark keeps its pin while the scan needs another, so more of them could use up the smallest pool for
  // good.
  Quota<3> marks;
  Relaxed<std::uint64_t> operations;
};

class Client {
 public:
  Client(const Shape& shape, Database& database, Table& table, impl::BackendId id, std::uint64_t seed);

  // Each of these is for a client that is alone.
  void create_table();
  void check_table_and_save_it();
  void check_reopened_table();

  void run_one_operation();
  [[nodiscard]] impl::BlockNumber index_blocks() const { return session_->block_count(Relation::index); }

 private:
  // After how many rows a scan does each of these things. For 0 it never does.
  struct Itinerary {
    std::size_t mark = 0;
    std::size_t restore = 0;
    std::size_t stop = 0;
    bool may_linger = false;
  };

  impl::Key pick_key();
  void load_rows();
  void insert(impl::Key key, impl::BlockNumber first_choice);
  std::optional<impl::Tid> put_in_heap(impl::Key key, impl::Xid xid, impl::BlockNumber first_choice);
  void delete_row();
  void scan_at_random();
  [[nodiscard]] std::vector<impl::Key> all_keys() const;
  std::vector<impl::Key> pick_keys(ScanRequest::Method method);
  std::optional<Discrepancy> scan(ScanRequest request, const Itinerary& itinerary);
  void linger();
  void inspect(impl::BlockNumber block);
  void vacuum();
  void require_no_waiter() const;
  void checkpoint();

  const Shape& shape_;
  Database& database_;
  Table& table_;
  impl::BackendId id_;
  Random random_;
  std::unique_ptr<Session> session_;
  impl::BlockNumber last_inspected_ = 0;
  impl::BlockNumber last_filled_ = 0;
};

}  // namespace pinproof::stress
