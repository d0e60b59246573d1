// A child process whose output is collected through a pipe. It dies with its parent, and with this object.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

namespace pinproof::cli {

class ChildProcess {
 public:
  // Runs `body` in a copy of this process, with the pipe as its standard output.
  explicit ChildProcess(const std::function<void()>& body);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] int pipe() const { return pipe_; }

  // Appends to `output`, blocking unless poll() has said that the pipe is ready. False at its end.
  bool read_some();
  void send(int signal) const;
  // Waits for the child to end. Says how, unless it exited by itself.
  std::string wait();

  std::string output;

 private:
  pid_t id_ = -1;
  int pipe_ = -1;
};

// Throws std::system_error.
void write_all(int descriptor, std::string_view text);

}  // namespace pinproof::cli
