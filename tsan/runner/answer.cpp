#include "tsan/runner/answer.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "tsan/runner/board.hpp"

namespace pinproof::stress {

void say(const std::vector<std::string>& fields) {
  std::string line;
  for (std::string field : fields) {
    std::ranges::replace(field, '\t', ' ');
    std::ranges::replace(field, '\n', ' ');
    line += field + '\t';
  }
  line.back() = '\n';
  if (std::fwrite(line.data(), 1, line.size(), stdout) != line.size() || std::fflush(stdout) != 0) {
    end_process(1);
  }
}

void say_counts() {
  for (const auto& [name, total] : all_counts()) {
    say({"count", name, std::to_string(total)});
  }
}

void fail(checker::Verdict verdict, std::string_view subject, std::string_view message,
          const std::vector<std::string>& details) {
  if (!claim_last_word()) {
    while (true) {
      pause();
    }
  }
  say({"failure", std::string(to_string(verdict)), std::string(subject), std::string(message)});
  for (const std::string& detail : details) {
    say({"detail", detail});
  }
  say_counts();
  end_process(1);
}

void end_process(int status) {
  while (true) {
    syscall(SYS_exit_group, status);
  }
}

}  // namespace pinproof::stress
