#include "real/redis/protocol.hpp"

#include <hiredis/hiredis.h>

#include <span>

#include "model/support/error.hpp"

namespace locklab::real {
namespace {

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

ReplyReader::ReplyReader() : reader_(redisReaderCreate(), redisReaderFree) {}

void ReplyReader::feed(std::string_view bytes) { redisReaderFeed(reader_.get(), bytes.data(), bytes.size()); }

std::optional<Reply> ReplyReader::next() {
  void* reply = nullptr;
  redisReaderGetReply(reader_.get(), &reply);
  const std::unique_ptr<void, void (*)(void*)> owned(reply, freeReplyObject);
  return reply != nullptr ? std::optional(decode(*static_cast<const redisReply*>(reply))) : std::nullopt;
}

std::string_view ReplyReader::error() const { return reader_->err != 0 ? reader_->errstr : ""; }

}  // namespace locklab::real
