#include "real/probe/threads.hpp"

#include <fmt/core.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace locklab::probe {
namespace {

// Empty if the process is gone.
std::string proc_file(const std::string& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

std::string status_field(const std::string& status, std::string_view name) {
  const std::size_t start = status.find(name);
  return start == std::string::npos
             ? ""
             : status.substr(start + name.size(), status.find('\n', start + 1) - start - name.size());
}

// `call` is the number and the arguments of the system call in which a thread sleeps.
bool has_time_limit(const std::string& call) {
  std::istringstream words(call);
  long number = -1;
  std::array<unsigned long, 6> argument{};
  words >> number >> std::hex;
  for (unsigned long& value : argument) words >> value;
  switch (number) {
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
      return true;
#ifdef SYS_poll
    case SYS_poll:
      return static_cast<int>(argument[2]) > 0;
    case SYS_select:
      return argument[4] != 0;
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait:
      return static_cast<int>(argument[3]) > 0;
    case SYS_ppoll:
    case SYS_rt_sigtimedwait:
      return argument[2] != 0;
    case SYS_pselect6:
      return argument[4] != 0;
    case SYS_futex:
    case SYS_epoll_pwait2:
      return argument[3] != 0;
    default:
      return false;
  }
}

// Adds the threads of `process` and its descendants, unless one runs.
bool add_sleepers(pid_t process, bool closely, std::vector<SleepingThread>& all) {
  std::error_code gone;
  for (std::filesystem::directory_iterator task(fmt::format("/proc/{}/task", process), gone), end;
       !gone && task != end; task.increment(gone)) {
    const std::string status = proc_file(task->path() / "status");
    if (status_field(status, "\nState:\t").find_first_of("SZTX") != 0) return false;
    // A thread is marked as sleeping a little before it leaves the processor. This file waits for that.
    const std::string call = closely ? proc_file(task->path() / "syscall") : "";
    if (call.starts_with("running")) return false;
    all.push_back({process, std::stoi(task->path().filename()),
                   status_field(status, "\nvoluntary_ctxt_switches:"), has_time_limit(call)});
    std::istringstream children(proc_file(task->path() / "children"));
    for (pid_t child = 0; children >> child;) {
      if (!add_sleepers(child, closely, all)) return false;
    }
  }
  return !gone;
}

}  // namespace

// One look is not enough: a thread that was seen asleep may be woken by one that sleeps before it is seen.
std::optional<std::vector<SleepingThread>> sleeping_threads(pid_t program) {
  std::vector<SleepingThread> first;
  std::vector<SleepingThread> second;
  const auto slept_on = [](const SleepingThread& before, const SleepingThread& now) {
    return before.thread == now.thread && before.switches == now.switches;
  };
  if (!add_sleepers(program, false, first) || !add_sleepers(program, true, second)) return std::nullopt;
  return std::ranges::equal(first, second, slept_on) ? std::optional(second) : std::nullopt;
}

bool lacks_library(pid_t process, std::string_view name) {
  const std::string maps = proc_file(fmt::format("/proc/{}/maps", process));
  return !maps.empty() && maps.find(name) == std::string::npos;
}

}  // namespace locklab::probe
