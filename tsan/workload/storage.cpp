#include "tsan/workload/storage.hpp"

#include <fmt/core.h>

#include <cstdlib>

namespace pinproof::stress {
namespace {

// Each half follows from the other, and every record changes both. So any mixture of two LSNs shows.
constexpr impl::Lsn lsn_of_record(std::uint32_t record) {
  return impl::Lsn{record} << 32U | static_cast<std::uint32_t>(record * 0x9E37'79B1U);
}

constexpr std::uint32_t record_of(impl::Lsn lsn) {
  return static_cast<std::uint32_t>(lsn >> 32U);
}

}  // namespace

NamelessFile::NamelessFile() {
  const char* const chosen = std::getenv("TMPDIR");
  const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  std::string name = folder + "/pinproof-stress-XXXXXX";
  descriptor_ = mkstemp(name.data());
  if (descriptor_ < 0 || unlink(name.c_str()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a page file in " + folder);
  }
}

NamelessFile::~NamelessFile() {
  close(descriptor_);
}

std::string NamelessFile::path() const {
  return "/proc/self/fd/" + std::to_string(descriptor_);
}

void require_whole(impl::Lsn lsn) {
  if (lsn != lsn_of_record(record_of(lsn))) {
    breach("lsn-is-not-torn", fmt::format("{:#018x} has halves of two different LSNs", lsn));
  }
}

Storage::Storage(const Shape& shape, Journal& journal, Relation relation, const impl::FileStore& file,
                 BlockOfBuffer block_of, std::uint64_t seed)
    : shape_(shape),
      journal_(journal),
      relation_(relation),
      file_(file),
      block_of_(std::move(block_of)),
      random_(seed) {}

impl::Lsn Storage::log_change(impl::BufferId buffer) {
  const impl::Lsn lsn = log_image(buffer);
  journal_.block(relation_, block_of_(buffer)).changed.store(lsn);
  return lsn;
}

impl::Lsn Storage::log_image(impl::BufferId /*buffer*/) {
  return lsn_of_record(journal_.records.fetch_add(1) + 1);
}

int Storage::flush(impl::Lsn lsn) {
  require_whole(lsn);
  if (injects_error()) {
    return EIO;
  }
  if (!is_planted(Plant::unflushed_log)) {
    journal_.flushed.raise_to(lsn);
  }
  return 0;
}

int Storage::sync() {
  if (const int error = file_.sync()) {
    throw std::system_error(error, std::generic_category(), "cannot sync a page file");
  }
  return 0;
}

void Storage::check_checkpoint(const std::function<bool()>& checkpoint) {
  // Hints on pages that have not changed since now log an image, which moves their LSNs.
  journal_.redo.store(lsn_of_record(journal_.records.load()));
  std::vector<impl::Lsn> changed(file_.block_count());
  for (impl::BlockNumber block = 0; block < changed.size(); ++block) {
    changed[block] = journal_.block(relation_, block).changed.load();
  }
  if (!is_planted(Plant::idle_checkpoint) && !checkpoint()) {
    return;
  }
  for (impl::BlockNumber block = 0; block < changed.size(); ++block) {
    if (journal_.block(relation_, block).written.load() < changed[block]) {
      breach("checkpoint-is-complete", fmt::format("a checkpoint succeeds, but {} block {} lacks record {}",
                                                   to_string(relation_), block, record_of(changed[block])));
    }
  }
}

bool Storage::injects_error() {
  constexpr std::uint32_t calls_per_error = 400;
  // I/O is slow, so others should get the chance to meet it.
  before_access(std::memory_order_relaxed);
  return journal_.injects_errors.load() && random_.one_in(calls_per_error);
}

// An error that was not injected is either a damaged page or this machine's trouble.
void Storage::require_success(int error, const char* action, impl::BlockNumber block) const {
  if (error == 0) {
    return;
  }
  const std::string message = fmt::format("cannot {} {} block {}: {}", action, to_string(relation_), block,
                                          std::generic_category().message(error));
  if (error == EBADMSG || error == ENODATA) {
    breach("no-lost-write", message);
  }
  fail(checker::Verdict::error, "", message);
}

void Storage::require_logged(impl::BlockNumber block, impl::Lsn lsn) const {
  require_whole(lsn);
  if (const impl::Lsn flushed = journal_.flushed.load(); lsn > flushed) {
    breach("log-before-page",
           fmt::format("{} block {} is written with record {}, but the log is flushed to {}",
                       to_string(relation_), block, record_of(lsn), record_of(flushed)));
  }
}

void Storage::note_read(impl::BlockNumber block, impl::Lsn& lsn) {
  Journal::Block& known = journal_.block(relation_, block);
  if (!journal_.checks_reads.load()) {
    return;
  }
  if (const impl::Lsn changed = known.changed.load(); lsn < changed) {
    breach("no-lost-write", fmt::format("{} block {} is read back at record {}, but record {} changed it",
                                        to_string(relation_), block, record_of(lsn), record_of(changed)));
  }
  StressPlatform::reached(known.was_read.replace(false, true) ? "page-first-read"
                                                              : "evicted-page-read-again");
  if (is_planted(Plant::torn_lsn)) {
    lsn = impl::Lsn{record_of(lsn)} << 32U;
  }
}

void Storage::note_write(impl::BlockNumber block, impl::Lsn lsn) {
  journal_.block(relation_, block).written.store(lsn);
  StressPlatform::reached("page-written");
}

}  // namespace pinproof::stress
