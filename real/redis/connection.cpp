#include "real/redis/connection.hpp"

#include <fmt/core.h>

#include "real/redis/server.hpp"

namespace locklab::real {
namespace {

constexpr std::string_view kClosed = "closed a connection";

}  // namespace

Connection::Connection(const Server& server, Descriptor socket)
    : server_(&server), socket_(std::move(socket)) {}

void Connection::send(std::span<const Words> commands) {
  std::string bytes;
  for (const Words& command : commands) bytes += encode(command);
  if (!send_all(socket_, bytes)) server_->fail(kClosed);
}

std::optional<Reply> Connection::parsed() {
  std::optional<Reply> reply = reader_.next();
  if (!reader_.error().empty())
    server_->fail(fmt::format("sent a reply that cannot be read ({})", reader_.error()));
  return reply;
}

std::optional<Reply> Connection::poll() {
  if (std::optional<Reply> reply = parsed()) return reply;
  return readable(socket_, Millis{0}) ? std::optional(receive()) : std::nullopt;
}

Reply Connection::receive() {
  for (;;) {
    if (std::optional<Reply> reply = parsed()) return std::move(*reply);
    if (!readable(socket_, server_->timeout()))
      server_->fail(fmt::format("did not answer within {}", duration_text(server_->timeout())));
    const std::string bytes = receive_some(socket_);
    if (bytes.empty()) server_->fail(kClosed);
    reader_.feed(bytes);
  }
}

Reply Connection::call(const Words& command) {
  send(command);
  return receive();
}

}  // namespace locklab::real
