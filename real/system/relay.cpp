#include "real/system/relay.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace locklab::real {
namespace {

bool pass_on(const Descriptor& from, const Descriptor& to) {
  const std::string bytes = receive_some(from);
  return !bytes.empty() && send_all(to, bytes);
}

}  // namespace

Relay::Relay(Descriptor upstream, Millis patience)
    : upstream_(std::move(upstream)),
      listener_(patient_socket(AF_INET, patience)),
      stop_(eventfd(0, EFD_CLOEXEC), "make a relay") {
  const sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int yes = 1;
  // A run that ends its link with a reset leaves no port in TIME_WAIT, so a long search cannot use them up.
  const linger reset{.l_onoff = 1, .l_linger = 0};
  const int socket = listener_.number();
  checked(setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes), "make a relay");
  checked(setsockopt(socket, SOL_SOCKET, SO_LINGER, &reset, sizeof reset), "make a relay");
  checked(bind(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address), "listen on 127.0.0.1");
  checked(listen(socket, 1), "listen on 127.0.0.1");
}

std::uint16_t Relay::port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  checked(getsockname(listener_.number(), reinterpret_cast<sockaddr*>(&address), &size),
          "find a relay's port");
  return ntohs(address.sin_port);
}

bool Relay::accept() {
  const auto accepted = TEMP_FAILURE_RETRY(accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC));
  if (accepted < 0 && errno == EAGAIN) return false;
  downstream_ = Descriptor(static_cast<int>(accepted), "accept a connection");
  release();
  return true;
}

void Relay::hold() {
  if (held()) return;
  eventfd_t count = 1;
  eventfd_write(stop_.number(), count);
  carrier_.join();
  eventfd_read(stop_.number(), &count);
}

void Relay::release() {
  if (held()) carrier_ = std::thread(&Relay::carry, this);
}

// If either side is lost it just stops: whoever waits for the bytes has a deadline, and knows whom to blame.
void Relay::carry() const {
  std::array<pollfd, 3> watched{
      {{stop_.number(), POLLIN, 0}, {upstream_.number(), POLLIN, 0}, {downstream_.number(), POLLIN, 0}}};
  const auto& [stop, up, down] = watched;
  while (TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), -1)) > 0 && stop.revents == 0) {
    if (up.revents != 0 && !pass_on(upstream_, downstream_)) return;
    if (down.revents != 0 && !pass_on(downstream_, upstream_)) return;
  }
}

}  // namespace locklab::real
