// What the threads of a program and of its descendants are doing, as /proc tells it.
#pragma once
#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace locklab::probe {

struct SystemCall {
  long number = -1;
  std::array<unsigned long, 6> arguments{};
};

struct SleepingThread {
  pid_t process = 0;
  pid_t thread = 0;
  std::string switches;  // how often it has gone to sleep
  SystemCall call;

  // The kernel will wake it, in real time.
  [[nodiscard]] bool has_time_limit() const;
  // Only a timer, its own program or a file that it watches can wake it, and not a lock on a file, say.
  [[nodiscard]] bool is_in_usual_wait() const;
};

// All of them, if there was a moment at which none ran. They then go on sleeping until they are woken.
std::optional<std::vector<SleepingThread>> sleeping_threads(pid_t program);

// The text of a file under /proc; empty if its process is gone.
std::string proc_file(const std::string& path);

// Whether the process has no file of this name in its memory. False if that cannot be seen.
bool lacks_library(pid_t process, std::string_view name);

}  // namespace locklab::probe
