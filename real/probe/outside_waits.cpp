#include "real/probe/outside_waits.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <algorithm>
#include <sstream>

namespace locklab::probe {
namespace {

struct Watched {
  std::vector<int> files;
  bool by_event_loop = false;
};

// Zeros, if it cannot be read.
template <class Item>
std::vector<Item> memory_of(pid_t process, unsigned long address, std::size_t count) {
  std::vector<Item> items(std::min<std::size_t>(count, FD_SETSIZE));
  const iovec ours{items.data(), items.size() * sizeof(Item)};
  const iovec theirs{reinterpret_cast<void*>(address), ours.iov_len};
  process_vm_readv(process, &ours, 1, &theirs, 1, 0);
  return items;
}

Watched polled_by(const SleepingThread& sleeper) {
  Watched watched;
  for (const pollfd& file :
       memory_of<pollfd>(sleeper.process, sleeper.call.arguments[0], sleeper.call.arguments[1]))
    watched.files.push_back(file.fd);
  watched.by_event_loop = watched.files.size() > 2;
  return watched;
}

Watched selected_by(const SleepingThread& sleeper) {
  const auto& arguments = sleeper.call.arguments;
  Watched watched;
  for (const unsigned long set : {arguments[1], arguments[2]}) {
    const auto bytes = memory_of<std::uint8_t>(sleeper.process, set, (arguments[0] + 7) / 8);
    for (std::size_t file = 0; file < 8 * bytes.size(); ++file) {
      if ((bytes[file / 8] >> file % 8 & 1U) != 0) watched.files.push_back(static_cast<int>(file));
    }
  }
  watched.by_event_loop = watched.files.size() > 1;
  return watched;
}

Watched in_epoll_set_of(const SleepingThread& sleeper) {
  std::istringstream words(
      proc_file(fmt::format("/proc/{}/fdinfo/{}", sleeper.process, sleeper.call.arguments[0])));
  Watched watched{.by_event_loop = true};
  for (std::string word; words >> word;) {
    if (word == "tfd:") words >> watched.files.emplace_back();
  }
  return watched;
}

// The preloaded library turns the older calls into these.
Watched watched_by(const SleepingThread& sleeper) {
  switch (sleeper.call.number) {
    case SYS_read:
    case SYS_readv:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_write:
    case SYS_writev:
    case SYS_sendto:
    case SYS_sendmsg:
    case SYS_connect:
      return {{static_cast<int>(sleeper.call.arguments[0])}};
    case SYS_ppoll:
      return polled_by(sleeper);
    case SYS_pselect6:
      return selected_by(sleeper);
    case SYS_epoll_pwait:
      return in_epoll_set_of(sleeper);
    default:
      return {};
  }
}

}  // namespace

OutsideWait outside_wait_of(std::span<const SleepingThread> sleepers, const LocklabPage& page) {
  OutsideWait found = OutsideWait::none;
  if (page.outside[0].process == 0) return found;
  for (const SleepingThread& sleeper : sleepers) {
    const Watched watched = watched_by(sleeper);
    for (const int file : watched.files) {
      struct stat status{};
      if (stat(fmt::format("/proc/{}/fd/{}", sleeper.process, file).c_str(), &status) != 0 ||
          !S_ISSOCK(status.st_mode))
        continue;
      const LocklabOutside* outside = std::ranges::find(page.outside, status.st_ino, &LocklabOutside::inode);
      if (outside == std::end(page.outside)) continue;
      if (!watched.by_event_loop || outside->asked != 0 || outside->connecting != 0)
        return OutsideWait::certain;
      found = OutsideWait::possible;
    }
  }
  return found;
}

}  // namespace locklab::probe
