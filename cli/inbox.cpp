#include "cli/inbox.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

namespace pinproof::cli {

Inbox::Inbox()
    : shared_(static_cast<Shared*>(
          mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
  if (shared_ == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot share memory with a worker");
  }
  sem_init(&shared_->is_full, 1, 0);
}

Inbox::~Inbox() {
  munmap(shared_, sizeof(Shared));
}

void Inbox::send(std::size_t number) const {
  shared_->number = number;
  sem_post(&shared_->is_full);
}

std::size_t Inbox::receive() const {
  // Only a signal can make it fail.
  while (sem_wait(&shared_->is_full) != 0) {
  }
  return shared_->number;
}

}  // namespace pinproof::cli
