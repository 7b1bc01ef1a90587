// Commands that name no key.
#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/database.hpp"
#include "model/servers/redis/commands/handlers.hpp"
#include "model/servers/redis/commands/limits.hpp"
#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kTooManyUnread{
    "a subscription to {0} may have at most {1} unread messages: read them, or publish fewer",
    "对 {0} 的订阅最多有 {1} 条未读消息：请读取它们，或少发布一些"};

}  // namespace locklab::err

namespace locklab::redis {

Reply publish(Database& database, const Words& words) {
  CommandContext& context = database.context();
  std::int64_t receivers = 0;
  for (Subscription& subscription : context.memory.subscriptions) {
    if (subscription.channel != words[1]) continue;
    if (subscription.inbox.size() >= kMaxUnread) {
      throw DesignMistake(err::kTooManyUnread(excerpt(words[1]), kMaxUnread));
    }
    subscription.inbox.push_back(words[2]);
    ++receivers;
  }
  context.wrote = true;  // replicas get every message, for subscribers of their own
  return Reply::integer(receivers);
}

Reply server_time(Database& database, const Words& /*words*/) {
  const Millis reading = database.clock_reading().time_since_epoch();
  const auto seconds = std::chrono::floor<std::chrono::seconds>(reading);
  const std::chrono::microseconds rest = reading - seconds;
  return Reply::array(
      {Reply::text(std::to_string(seconds.count())), Reply::text(std::to_string(rest.count()))});
}

Reply ping(Database& /*database*/, const Words& words) {
  if (words.size() > 2) refuse_word_count("ping");
  return words.size() == 2 ? Reply::text(words[1]) : Reply::status("PONG");
}

}  // namespace locklab::redis
