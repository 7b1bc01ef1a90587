#include "real/system/port.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>

namespace locklab::real {

namespace {

Descriptor bound_socket(Millis timeout, int level, int option) {
  Descriptor socket = socket_with_timeout(AF_INET, timeout);
  const sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int yes = 1;
  checked(bind(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
          "take a port on 127.0.0.1");
  checked(setsockopt(socket.number(), level, option, &yes, sizeof yes), "set up a port");
  return socket;
}

}  // namespace

Descriptor loopback_listener(Millis timeout, int backlog) {
  Descriptor socket = bound_socket(timeout, IPPROTO_TCP, TCP_NODELAY);
  checked(listen(socket.number(), backlog), "listen on 127.0.0.1");
  return socket;
}

std::uint16_t port_of(const Descriptor& socket) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  checked(getsockname(socket.number(), reinterpret_cast<sockaddr*>(&address), &size), "find a port's number");
  return ntohs(address.sin_port);
}

ReservedPort::ReservedPort()
    : socket_(bound_socket(Millis{1'000}, SOL_SOCKET, SO_REUSEADDR)), number_(port_of(socket_)) {}

std::optional<Descriptor> ReservedPort::connect() const {
  Descriptor caller = socket_with_timeout(AF_INET, Millis{1'000});
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(number_), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (::connect(caller.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return std::nullopt;
  return caller;
}

}  // namespace locklab::real
