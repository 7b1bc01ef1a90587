#include "real/zookeeper/link.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace locklab::real {
namespace {

constexpr Millis kLongestSend{10'000};
constexpr std::size_t kHeartbeatBytes = 12;

}  // namespace

ZooKeeperLink::ZooKeeperLink(const ZooKeeperServer& server)
    : server_(server),
      listener_(loopback_listener(kLongestSend, 1)),
      stop_(eventfd(0, EFD_CLOEXEC), "make a relay"),
      carrier_(&ZooKeeperLink::serve, this) {}

ZooKeeperLink::~ZooKeeperLink() {
  eventfd_write(stop_.number(), 1);
  carrier_.join();
}

std::string ZooKeeperLink::address() const { return fmt::format("127.0.0.1:{}", port_of(listener_)); }

// If it cannot go on it just stops: whoever waits for the client has a deadline.
void ZooKeeperLink::serve() {
  std::array<pollfd, 2> watched{{{stop_.number(), POLLIN, 0}, {listener_.number(), POLLIN, 0}}};
  try {
    while (TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), -1)) > 0 && watched[0].revents == 0) {
      const Descriptor client(accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC),
                              "accept a connection");
      ++connections_made_;
      if (const std::optional<Descriptor> server = server_.connect()) carry(client, *server);
    }
  } catch (const std::exception&) {
    return;
  }
}

// What a client sends before it ends, such as the close of its session, is still passed on.
void ZooKeeperLink::carry(const Descriptor& client, const Descriptor& server) {
  std::array<pollfd, 3> watched{
      {{stop_.number(), POLLIN, 0}, {client.number(), POLLIN, 0}, {server.number(), POLLIN, 0}}};
  // A request comes in two pieces, and the second must not wait for the first to be acknowledged.
  const int yes = 1;
  checked(setsockopt(server.number(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes), "make a relay");
  const pollfd& stop = watched[0];
  const pollfd& from_client = watched[1];
  while (TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), -1)) > 0) {
    if (from_client.revents != 0) {
      const std::string bytes = receive_some(client);
      if (bytes.empty() || (bytes.size() > kHeartbeatBytes && cuts_.exchange(false))) return;
      if (!send_all(server, bytes)) return;
      continue;
    }
    if (stop.revents != 0) return;
    if (const std::string bytes = receive_some(server); bytes.empty() || !send_all(client, bytes)) return;
  }
}

}  // namespace locklab::real
