// Commands that name no key.
#include <algorithm>
#include <limits>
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
  database.note_comparison(words[1]);
  for (Subscription& subscription : context.memory.subscriptions) {
    if (subscription.channel != words[1]) continue;
    if (subscription.inbox.size() >= kMaxUnread) {
      throw DesignMistake(err::kTooManyUnread(excerpt(words[1]), kMaxUnread));
    }
    // Strangers may publish without end, so an inbox is then a set, each of whose messages may come again.
    if (!context.has_strangers || std::ranges::count(subscription.inbox, words[2]) == 0)
      subscription.inbox.push_back(words[2]);
    ++receivers;
  }
  context.wrote = true;  // replicas get every message, for subscribers of their own
  if (!context.has_strangers) return Reply::integer(receivers);
  return Reply::open(seal({.form = Number::Form::range,
                           .low = static_cast<double>(receivers),
                           .high = std::numeric_limits<double>::infinity(),
                           .estimate = context.open->arithmetic.here(Estimate::Kind::range)}));
}

Reply server_time(Database& database, const Words& /*words*/) {
  const Number thousand = Number::known(1'000, true);
  const Number reading = database.clock_reading();
  // The rest is counted from the very symbol that the reply has, so that the two add up to the reading again.
  const std::string seconds = database.word_of(database.calculate(Operation::idiv, reading, thousand));
  const Number rest = database.calculate(
      Operation::sub, reading, database.calculate(Operation::mul, database.score(seconds), thousand));
  return Reply::array_of(Reply::text(seconds),
                         Reply::text(database.word_of(database.calculate(Operation::mul, rest, thousand))));
}

Reply ping(Database& /*database*/, const Words& words) {
  if (words.size() > 2) refuse_word_count("ping");
  return words.size() == 2 ? Reply::text(words[1]) : Reply::status("PONG");
}

}  // namespace locklab::redis
