#include "model/servers/redis/commands/dispatch.hpp"

#include <algorithm>
#include <utility>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/handlers.hpp"
#include "model/servers/redis/commands/journals.hpp"
#include "model/servers/redis/commands/limits.hpp"
#include "model/servers/redis/commands/sessions.hpp"
#include "model/spec/vocabulary.hpp"
#include "model/support/common_errors.hpp"
#include "model/support/error.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kCallNeedsCommand{"a Redis call needs a command, as in redis.call('GET', key)",
                                           "Redis 调用需要一条命令，例如 redis.call('GET', key)"};
constexpr DiagnosticId<3> kArgumentTooLong{
    "an argument of {0} has {1} bytes, and the limit is {2}: use a shorter one",
    "{0} 的一个参数有 {1} 字节，上限是 {2}：请用短一些的"};
constexpr DiagnosticId<1> kNodeFull{
    "a Redis node may hold at most {0} KiB: store less, or delete what is done with",
    "一个 Redis 节点最多保存 {0} KiB：请少存一些，或删除不再需要的内容"};
constexpr DiagnosticId<1> kTransactionTooLong{
    "a transaction may have at most {0} commands: end it with EXEC or DISCARD",
    "一个事务最多有 {0} 条命令：请用 EXEC 或 DISCARD 结束它"};
constexpr DiagnosticId<> kWordByWord{"pass each word by itself, as in redis.call('GET', key)",
                                     "请把每个词分开传入，例如 redis.call('GET', key)"};
constexpr DiagnosticId<> kUseSubscribe{
    "use redis.subscribe(channel), which gives a function that waits for the next message",
    "请用 redis.subscribe(channel)，它返回一个等待下一条消息的函数"};

}  // namespace locklab::err

namespace locklab::redis {
namespace {

Diagnostic nearest_command(std::string_view typed) {
  std::vector<std::string_view> names;
  for (const Command& command : commands()) names.push_back(command.name);
  if (!nearest(typed, names).empty()) return suggest(typed, names);
  return err::kUseListed();  // they are too many for a message
}

[[noreturn]] void refuse_unknown(const Words& words) {
  if (words.empty()) throw DesignMistake(err::kCallNeedsCommand());
  std::string typed = words[0];
  Diagnostic cure;
  if (typed.find(' ') != std::string::npos) {
    cure = err::kWordByWord();
  } else if (folded(typed).ends_with("subscribe")) {
    cure = err::kUseSubscribe();
  } else {
    if (spells(typed, "SCRIPT") && words.size() > 1) typed += ' ' + words[1];
    cure = nearest_command(typed);
  }
  throw DesignMistake(err::kUnmodelledCommand(excerpt(typed), cure));
}

void check_sizes(const Command& command, const Words& words) {
  for (const std::string& word : words) {
    if (word.size() <= kMaxWordBytes) continue;
    throw DesignMistake(err::kArgumentTooLong(command.name, word.size(), kMaxWordBytes));
  }
}

bool fits_arity(const Command& command, const Words& words) {
  return command.arity < 0 ? std::ssize(words) >= -command.arity : std::ssize(words) == command.arity;
}

[[noreturn]] void refuse_arity(const Command& command, CommandContext& context, Caller caller) {
  if (caller == Caller::script) throw Refusal{"ERR Wrong number of args calling Redis command from script"};
  if (command.handler == exec) {
    end_session(context.memory, context.connection);
    throw Refusal{"EXECABORT Transaction discarded because of: wrong number of arguments for 'exec' command"};
  }
  Session* session = session_of(context.memory, context.connection);
  if (session != nullptr && session->queuing) session->aborted = true;
  std::string name = folded(command.name);
  std::ranges::replace(name, ' ', '|');
  refuse_word_count(name);
}

// Short words cannot fill a node before it has too many keys or members, so only long ones cost a count.
void check_room(const Database& database, const Words& words) {
  constexpr std::size_t kLongWord = 512;
  const auto is_long = [](const std::string& word) { return word.size() > kLongWord; };
  if (std::ranges::none_of(words, is_long) || database.bytes() <= kMaxNodeBytes) return;
  throw DesignMistake(err::kNodeFull(kMaxNodeBytes / 1024));
}

// A script or a transaction is noted as the commands that it runs.
Reply run_noting_writes(const Command& command, Database& database, const Words& words) {
  CommandContext& context = database.context();
  const bool wrote_before = std::exchange(context.wrote, false);
  const std::size_t noted = context.writes.size();
  Reply reply = command.handler(database, words);
  if (context.wrote && context.writes.size() == noted && command.handler != exec)
    context.writes.push_back(words);
  context.wrote = context.wrote || wrote_before;
  return reply;
}

Reply enqueue(Session& session, const Words& words) {
  if (session.queue.size() >= kMaxQueued) {
    throw DesignMistake(err::kTransactionTooLong(kMaxQueued));
  }
  session.queue.push_back(words);
  return Reply::status("QUEUED");
}

}  // namespace

Reply dispatch(Database& database, const Words& words, Caller caller) {
  const Command* command = find_command(words);
  if (command == nullptr) refuse_unknown(words);
  check_sizes(*command, words);
  check_room(database, words);
  CommandContext& context = database.context();
  try {
    if (!fits_arity(*command, words)) refuse_arity(*command, context, caller);
    if (caller == Caller::script && !command->traits.in_scripts) {
      return Reply::error("ERR This Redis command is not allowed from script");
    }
    Session* session = session_of(context.memory, context.connection);
    if (session != nullptr && session->queuing && command->traits.queued) return enqueue(*session, words);
    if (context.has_strangers) return run_noting_writes(*command, database, words);
    if (context.open != nullptr) {
      if (std::optional<Reply> reply = run_on_journal(database, command->name, words))
        return std::move(*reply);
    }
    return command->handler(database, words);
  } catch (Refusal& refusal) {
    return Reply::error(std::move(refusal.error));
  }
}

}  // namespace locklab::redis
