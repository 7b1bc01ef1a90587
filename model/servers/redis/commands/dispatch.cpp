#include "model/servers/redis/commands/dispatch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/handlers.hpp"
#include "model/servers/redis/commands/limits.hpp"
#include "model/servers/redis/commands/sessions.hpp"
#include "model/spec/vocabulary.hpp"
#include "model/support/error.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"

namespace locklab::redis {
namespace {

std::string nearest_command(std::string_view typed) {
  std::vector<std::string_view> names;
  for (const Command& command : commands()) names.push_back(command.name);
  std::string cure = suggest(typed, names);
  if (cure.ends_with('?')) return cure;
  return "use those that docs/redis.md lists";  // they are too many for a message
}

[[noreturn]] void refuse_unknown(const Words& words) {
  if (words.empty()) throw DesignMistake("a Redis call needs a command, as in redis.call('GET', key)");
  std::string typed = words[0];
  std::string cure;
  if (typed.find(' ') != std::string::npos) {
    cure = "pass each word by itself, as in redis.call('GET', key)";
  } else if (folded(typed).ends_with("subscribe")) {
    cure = "use redis.subscribe(channel), which gives a function that waits for the next message";
  } else {
    if (spells(typed, "SCRIPT") && words.size() > 1) typed += ' ' + words[1];
    cure = nearest_command(typed);
  }
  throw DesignMistake(fmt::format("locklab does not model the Redis command {}: {}", excerpt(typed), cure));
}

void check_sizes(const Command& command, const Words& words) {
  for (const std::string& word : words) {
    if (word.size() <= kMaxWordBytes) continue;
    throw DesignMistake(fmt::format("an argument of {} has {} bytes, and the limit is {}: use a shorter one",
                                    command.name, word.size(), kMaxWordBytes));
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
  throw DesignMistake(fmt::format(
      "a Redis node may hold at most {} KiB: store less, or delete what is done with", kMaxNodeBytes / 1024));
}

Reply enqueue(Session& session, const Words& words) {
  if (session.queue.size() >= kMaxQueued) {
    throw DesignMistake(
        fmt::format("a transaction may have at most {} commands: end it with EXEC or DISCARD", kMaxQueued));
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
    return command->handler(database, words);
  } catch (Refusal& refusal) {
    return Reply::error(std::move(refusal.error));
  }
}

}  // namespace locklab::redis
