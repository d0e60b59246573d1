// Carries one number at a time from a process to a child that it forks later. It takes no file descriptor, of
// which 512 workers would have too few.
#pragma once

#include <semaphore.h>

#include <cstddef>

namespace pinproof::cli {

class Inbox {
 public:
  // Throws std::system_error.
  Inbox();
  Inbox(const Inbox&) = delete;
  Inbox& operator=(const Inbox&) = delete;
  ~Inbox();

  // The last number must have been received.
  void send(std::size_t number) const;
  [[nodiscard]] std::size_t receive() const;

 private:
  struct Shared {
    sem_t is_full;
    std::size_t number;
  };

  Shared* shared_;
};

}  // namespace pinproof::cli
