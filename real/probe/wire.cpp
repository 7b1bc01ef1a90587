#include "real/probe/wire.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <array>
#include <cerrno>

#include "real/system/port.hpp"

namespace locklab::probe {

bool Wire::read(std::optional<Frame> (*take)(std::string_view&), std::vector<Frame>& frames) {
  if (!is_open()) return false;
  const std::size_t before = unread_.size();
  std::array<char, 16'384> bytes;
  ssize_t size = 0;
  while (unread_.size() <= kLargestFrame &&
         (size = recv(socket_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT)) > 0) {
    unread_.append(bytes.data(), static_cast<std::size_t>(size));
    // A client may hold its next bytes back until these are acknowledged.
    const int yes = 1;
    setsockopt(socket_.number(), IPPROTO_TCP, TCP_QUICKACK, &yes, sizeof yes);
  }
  const bool ended = size == 0 || (size < 0 && errno != EAGAIN);
  if (!ended && unread_.size() == before) return false;
  std::string_view rest = unread_;
  while (std::optional<Frame> frame = take(rest)) frames.push_back(std::move(*frame));
  unread_.erase(0, unread_.size() - rest.size());
  if (ended) close();
  return true;
}

// A peer that is gone shows at the next read.
void Wire::send(std::string_view bytes) const {
  if (is_open()) real::send_all(socket_, bytes);
}

std::uint16_t Wire::peer_port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  getpeername(socket_.number(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin_port);
}

Listener::Listener() : socket_(real::loopback_listener(Millis{2'000}, SOMAXCONN)) {}

std::uint16_t Listener::port() const { return real::port_of(socket_); }

std::optional<Wire> Listener::accept() const {
  if (!real::readable(socket_, Millis{0})) return std::nullopt;
  return Wire({accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC), "accept a connection"});
}

}  // namespace locklab::probe
