#include "real/probe/threads.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

namespace locklab::probe {
namespace {

std::string status_field(const std::string& status, std::string_view name) {
  const std::size_t start = status.find(name);
  return start == std::string::npos
             ? ""
             : status.substr(start + name.size(), status.find('\n', start + 1) - start - name.size());
}

SystemCall call_in(const std::string& text) {
  SystemCall call;
  if (text.empty()) return call;
  char* next = nullptr;
  call.number = std::strtol(text.c_str(), &next, 10);
  for (unsigned long& value : call.arguments) value = std::strtoul(next, &next, 16);
  return call;
}

// Adds the threads of `process` and its descendants, unless one runs.
bool add_sleepers(pid_t process, bool closely, std::vector<SleepingThread>& all) {
  std::error_code gone;
  for (std::filesystem::directory_iterator task(fmt::format("/proc/{}/task", process), gone), end;
       !gone && task != end; task.increment(gone)) {
    const std::string& folder = task->path().native();
    const std::string status = proc_file(folder + "/status");
    if (status_field(status, "\nState:\t").find_first_of("SZTX") != 0) return false;
    // A thread is marked as sleeping a little before it leaves the processor. This file waits for that.
    const std::string call = closely ? proc_file(folder + "/syscall") : "";
    if (call.starts_with("running")) return false;
    all.push_back({process, std::stoi(task->path().filename()),
                   status_field(status, "\nvoluntary_ctxt_switches:"), call_in(call)});
    const std::string listed = proc_file(folder + "/children");
    if (listed.empty()) continue;
    std::istringstream children(listed);
    for (pid_t child = 0; children >> child;) {
      if (!add_sleepers(child, closely, all)) return false;
    }
  }
  return !gone;
}

}  // namespace

// A run reads these some thousand times, and a stream would take as long as the kernel does.
std::string proc_file(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  std::string text;
  std::array<char, 4096> bytes;
  for (ssize_t size = 0; (size = read(file, bytes.data(), bytes.size())) > 0;)
    text.append(bytes.data(), static_cast<std::size_t>(size));
  close(file);
  return text;
}

bool SleepingThread::has_time_limit() const {
  const auto& argument = call.arguments;
  switch (call.number) {
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
    case SYS_io_uring_enter:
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
    case SYS_io_getevents:
    case SYS_mq_timedreceive:
    case SYS_mq_timedsend:
      return argument[4] != 0;
    case SYS_futex:
    case SYS_epoll_pwait2:
    case SYS_semtimedop:
      return argument[3] != 0;
    default:
      return false;
  }
}

bool SleepingThread::is_in_usual_wait() const {
  switch (call.number) {
#ifdef SYS_pause
    case SYS_pause:
#endif
    case SYS_futex:
    case SYS_ppoll:
    case SYS_pselect6:
    case SYS_epoll_pwait:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_wait4:
    case SYS_waitid:
    case SYS_rt_sigsuspend:
    case SYS_rt_sigtimedwait:
      return true;
    default:
      return false;
  }
}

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
