#include "real/stress/message.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace locklab::real::stress {
namespace {

// The longest has two of a design's texts, of 64 KiB each.
constexpr std::size_t kLongestMessage = 160 << 10;

template <class Value>
void append_value(std::string& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class Value>
Value take_value(std::string_view& bytes) {
  Value value{};
  std::memcpy(&value, bytes.substr(0, sizeof value).begin(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

int deal_of(std::int64_t request, const Scenario& scenario) {
  return static_cast<int>(request == kSetup ? 0 : (request - 1) % scenario.deals());
}

}  // namespace

std::int64_t user_for(std::int64_t request, const Scenario& scenario) {
  return scenario.users > 0 ? scenario.user_of(deal_of(request, scenario)) : request;
}

int product_for(std::int64_t request, const Scenario& scenario) {
  return scenario.product_of(deal_of(request, scenario)) + 1;
}

Message Message::answer(int slot, const Reply& reply) {
  return {{.kind = Kind::answer, .slot = slot, .number = reply.number, .reply = reply.kind}, {reply.bytes}};
}

std::pair<Descriptor, Descriptor> message_sockets() { return socket_pair(SOCK_SEQPACKET); }

bool send_message(const Descriptor& socket, const Message& message, bool wait) {
  std::string bytes;
  append_value(bytes, message.head);
  for (const std::string& word : message.words) {
    append_value(bytes, word.size());
    bytes += word;
  }
  const int flags = MSG_NOSIGNAL | (wait ? 0 : MSG_DONTWAIT);
  return TEMP_FAILURE_RETRY(send(socket.number(), bytes.data(), bytes.size(), flags)) >= 0;
}

std::optional<Message> receive_message(const Descriptor& socket) {
  thread_local std::string buffer(kLongestMessage, '\0');
  const ssize_t size = TEMP_FAILURE_RETRY(recv(socket.number(), buffer.data(), buffer.size(), MSG_DONTWAIT));
  if (size <= 0) return std::nullopt;
  std::string_view bytes(buffer.data(), static_cast<std::size_t>(size));
  Message message{take_value<Message::Head>(bytes)};
  while (!bytes.empty()) {
    const auto length = take_value<std::size_t>(bytes);
    bytes.remove_prefix(message.words.emplace_back(bytes.substr(0, length)).size());
  }
  return message;
}

}  // namespace locklab::real::stress
