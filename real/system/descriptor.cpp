#include "real/system/descriptor.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<3> kSystemCallFailed{"cannot {0}: {1}{2}", "系统调用失败（{0}）：{1}{2}"};
constexpr DiagnosticId<> kFewerJobs{"; a smaller --jobs needs fewer servers",
                                    "；--jobs 小一些，需要的服务器就少一些"};

}  // namespace locklab::err

namespace locklab::real {

Descriptor::Descriptor(int result, std::string_view action) : number_(checked(result, action)) {}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string Descriptor::path() const { return fmt::format("/proc/{}/fd/{}", getpid(), number_); }

int checked(int result, std::string_view action) {
  if (result >= 0) return result;
  const int cause = errno;
  const bool exhausted = cause == EMFILE || cause == ENFILE || cause == EAGAIN || cause == ENOMEM;
  throw InputError(err::kSystemCallFailed(action, std::generic_category().message(cause),
                                          exhausted ? err::kFewerJobs() : Diagnostic{}));
}

std::pair<Descriptor, Descriptor> socket_pair(int type) {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()), "open a socket");
  return {Descriptor(ends[0], "open a socket"), Descriptor(ends[1], "open a socket")};
}

Descriptor socket_with_timeout(int family, Millis timeout) {
  Descriptor made(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0), "open a socket");
  const timeval limit{.tv_sec = timeout.count() / 1000, .tv_usec = timeout.count() % 1000 * 1000};
  for (const int option : {SO_SNDTIMEO, SO_RCVTIMEO})
    checked(setsockopt(made.number(), SOL_SOCKET, option, &limit, sizeof limit), "set a socket's deadline");
  return made;
}

std::optional<Descriptor> connect_to(const std::string& path, Millis timeout) {
  Descriptor socket = socket_with_timeout(AF_UNIX, timeout);
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  if (TEMP_FAILURE_RETRY(
          connect(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address)) != 0)
    return std::nullopt;
  return socket;
}

void allow_many_descriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

bool readable(const Descriptor& source, Millis within) {
  pollfd watched{.fd = source.number(), .events = POLLIN};
  return TEMP_FAILURE_RETRY(poll(&watched, 1, static_cast<int>(within.count()))) > 0;
}

bool send_all(const Descriptor& socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(socket.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (sent < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

std::string receive_some(const Descriptor& socket) {
  std::array<char, 4096> buffer{};
  const ssize_t size = TEMP_FAILURE_RETRY(recv(socket.number(), buffer.data(), buffer.size(), 0));
  return {buffer.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

}  // namespace locklab::real
