// The Log and the Store that the workload gives impl/. They inject errors, and they hold the oracle's checks
// on LSNs and on what reaches the files.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "impl/file_store.hpp"
#include "tsan/runner/platform.hpp"
#include "tsan/runner/random.hpp"
#include "tsan/workload/shape.hpp"

namespace pinproof::stress {

enum class Relation : std::uint8_t { heap, index };

inline constexpr std::array relations = {Relation::heap, Relation::index};

constexpr const char* to_string(Relation relation) {
  return relation == Relation::heap ? "heap" : "index";
}

// A file in the temporary folder whose name is removed at once, so that not even SIGKILL leaves it behind.
class NamelessFile {
 public:
  NamelessFile();
  NamelessFile(const NamelessFile&) = delete;
  NamelessFile& operator=(const NamelessFile&) = delete;
  ~NamelessFile();

  [[nodiscard]] std::string path() const;

 private:
  int descriptor_;
};

// In shared memory. The log has no contents, only positions.
struct Journal {
  struct Block {
    Fenced<impl::Lsn> changed;  // the last change that is not a hint
    Fenced<impl::Lsn> written;
    Relaxed<bool> was_read;
  };

  Block& block(Relation relation, impl::BlockNumber number) {
    return blocks[static_cast<std::size_t>(relation)].at(number);
  }

  Relaxed<std::uint32_t> records;
  Fenced<impl::Lsn> flushed;
  Relaxed<impl::Lsn> redo;
  Relaxed<bool> injects_errors;
  Relaxed<bool> checks_reads;
  std::array<std::array<Block, most_blocks>, relations.size()> blocks;
};

void require_whole(impl::Lsn lsn);

// One backend's Log and Store for one relation.
class Storage {
 public:
  using BlockOfBuffer = std::function<impl::BlockNumber(impl::BufferId)>;

  Storage(const Shape& shape, Journal& journal, Relation relation, const impl::FileStore& file,
          BlockOfBuffer block_of, std::uint64_t seed);

  [[nodiscard]] bool is_enabled() const { return shape_.is_logged; }
  [[nodiscard]] bool logs_hints() const { return shape_.has_checksums; }
  [[nodiscard]] impl::Lsn redo_pointer() const { return journal_.redo.load(); }
  impl::Lsn log_change(impl::BufferId buffer);
  impl::Lsn log_image(impl::BufferId buffer);
  int flush(impl::Lsn lsn);

  template <class Image>
  int read(impl::BlockNumber block, impl::StoredPage<Image>& page) {
    if (injects_error()) {
      return EIO;
    }
    require_success(file_.read(block, page), "read", block);
    note_read(block, page.lsn);
    return 0;
  }

  template <class Image>
  int write(impl::BlockNumber block, const impl::StoredPage<Image>& page) {
    require_logged(block, page.lsn);
    if (injects_error()) {
      return EIO;
    }
    if (!is_planted(Plant::dropped_write) || page.lsn == 0) {
      require_success(file_.write(block, page), "write", block);
    }
    note_write(block, page.lsn);
    return 0;
  }

  int sync();

  // Runs `checkpoint`. If that says that it succeeded, every earlier change must be in the file.
  void check_checkpoint(const std::function<bool()>& checkpoint);

 private:
  bool injects_error();
  void require_success(int error, const char* action, impl::BlockNumber block) const;
  void require_logged(impl::BlockNumber block, impl::Lsn lsn) const;
  void note_read(impl::BlockNumber block, impl::Lsn& lsn);
  void note_write(impl::BlockNumber block, impl::Lsn lsn);

  const Shape& shape_;
  Journal& journal_;
  Relation relation_;
  const impl::FileStore& file_;
  BlockOfBuffer block_of_;
  Random random_;
};

}  // namespace pinproof::stress
