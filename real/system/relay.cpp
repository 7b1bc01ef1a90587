#include "real/system/relay.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "real/system/port.hpp"

namespace locklab::real {
namespace {

bool pass_on(const Descriptor& from, const Descriptor& to) {
  const std::string bytes = receive_some(from);
  return !bytes.empty() && send_all(to, bytes);
}

}  // namespace

Relay::Relay(Descriptor upstream, Millis timeout)
    : upstream_(std::move(upstream)),
      listener_(loopback_listener(timeout, 1)),
      stop_(eventfd(0, EFD_CLOEXEC), "make a relay") {
  // A run that ends its link with a reset leaves no port in TIME_WAIT, so a long search cannot use them up.
  const linger reset{.l_onoff = 1, .l_linger = 0};
  checked(setsockopt(listener_.number(), SOL_SOCKET, SO_LINGER, &reset, sizeof reset), "make a relay");
}

std::uint16_t Relay::port() const { return port_of(listener_); }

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
