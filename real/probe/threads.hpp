// What the threads of a program and of its descendants are doing, as /proc tells it.
#pragma once
#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace locklab::probe {

struct SleepingThread {
  pid_t process = 0;
  pid_t thread = 0;
  std::string switches;    // how often it has gone to sleep
  bool has_timer = false;  // the kernel will wake it, in real time
};

// All of them, if there was a moment at which none ran. They then go on sleeping until they are woken.
std::optional<std::vector<SleepingThread>> sleeping_threads(pid_t program);

// Whether the process has no file of this name in its memory. False if that cannot be seen.
bool lacks_library(pid_t process, std::string_view name);

}  // namespace locklab::probe
