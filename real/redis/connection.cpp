#include "real/redis/connection.hpp"

#include <fmt/core.h>
#include <hiredis/hiredis.h>

#include "model/error.hpp"
#include "real/redis/server.hpp"

namespace locklab::real {
namespace {

constexpr std::string_view kClosed = "closed a connection";

std::string encode(const Words& command) {
  std::vector<const char*> words;
  std::vector<std::size_t> sizes;
  for (const std::string& word : command) {
    words.push_back(word.data());
    sizes.push_back(word.size());
  }
  char* bytes = nullptr;
  const auto size =
      redisFormatCommandArgv(&bytes, static_cast<int>(words.size()), words.data(), sizes.data());
  ensure(size >= 0, "a command fits in memory");
  const std::unique_ptr<char, void (*)(char*)> owned(bytes, redisFreeCommand);
  return {bytes, static_cast<std::size_t>(size)};
}

Reply decode(const redisReply& reply) {
  switch (reply.type) {
    case REDIS_REPLY_INTEGER:
      return Reply::integer(reply.integer);
    case REDIS_REPLY_STRING:
      return Reply::text({reply.str, reply.len});
    case REDIS_REPLY_STATUS:
      return Reply::status({reply.str, reply.len});
    case REDIS_REPLY_ERROR:
      return Reply::error({reply.str, reply.len});
    case REDIS_REPLY_ARRAY: {
      std::vector<Reply> items;
      for (const redisReply* item : std::span(reply.element, reply.elements)) items.push_back(decode(*item));
      return Reply::array(std::move(items));
    }
    default:
      return {};
  }
}

}  // namespace

Connection::Connection(const Server& server, Descriptor socket)
    : server_(&server), socket_(std::move(socket)), reader_(redisReaderCreate(), redisReaderFree) {}

void Connection::send(std::span<const Words> commands) {
  std::string bytes;
  for (const Words& command : commands) bytes += encode(command);
  if (!send_all(socket_, bytes)) server_->fail(kClosed);
}

std::optional<Reply> Connection::parsed() {
  void* reply = nullptr;
  if (redisReaderGetReply(reader_.get(), &reply) != REDIS_OK)
    server_->fail(fmt::format("sent a reply that cannot be read ({})", reader_->errstr));
  const std::unique_ptr<void, void (*)(void*)> owned(reply, freeReplyObject);
  return reply != nullptr ? std::optional(decode(*static_cast<const redisReply*>(reply))) : std::nullopt;
}

std::optional<Reply> Connection::poll() {
  if (std::optional<Reply> reply = parsed()) return reply;
  return readable(socket_, Millis{0}) ? std::optional(receive()) : std::nullopt;
}

Reply Connection::receive() {
  for (;;) {
    if (std::optional<Reply> reply = parsed()) return std::move(*reply);
    if (!readable(socket_, server_->patience()))
      server_->fail(fmt::format("did not answer within {}", duration_text(server_->patience())));
    const std::string bytes = receive_some(socket_);
    if (bytes.empty()) server_->fail(kClosed);
    redisReaderFeed(reader_.get(), bytes.data(), bytes.size());
  }
}

Reply Connection::call(const Words& command) {
  send(command);
  return receive();
}

}  // namespace locklab::real
