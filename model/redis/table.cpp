#include "model/redis/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "model/error.hpp"
#include "model/redis/arguments.hpp"
#include "model/redis/handlers.hpp"
#include "model/redis/limits.hpp"
#include "model/text.hpp"
#include "model/vocabulary.hpp"

namespace locklab::redis {
namespace {

constexpr auto kCommands = std::to_array<Command>({
    {"SET", -3, set, "Writes a value. Options: NX, XX, GET, EX, PX, EXAT, PXAT, KEEPTTL."},
    {"SETNX", 3, setnx, "Writes a value if the key is absent."},
    {"GET", 2, get, "Reads a value."},
    {"GETSET", 3, getset, "Writes a value, clears the TTL and gives the old value."},
    {"INCR", 2, incr, "Adds 1 and keeps the TTL."},
    {"DECR", 2, decr, "Subtracts 1 and keeps the TTL."},
    {"DEL", -2, del, "Deletes keys and counts them."},
    {"EXISTS", -2, exists, "Counts the keys that are there."},
    {"EXPIRE", -3, expire, "Sets a TTL in seconds. Options: NX, XX, GT, LT."},
    {"PEXPIRE", -3, pexpire, "Sets a TTL in milliseconds. Options: NX, XX, GT, LT."},
    {"TTL", 2, ttl, "Gives the time left, to the nearest second."},
    {"PTTL", 2, pttl, "Gives the time left in milliseconds."},
    {"EVAL", -3, eval, "Runs a Lua 5.1 script atomically.", false},
    {"WAIT", 3, wait, "Waits until replicas have this connection's writes.", false},
});

[[noreturn]] void refuse_unknown(std::string_view typed) {
  std::vector<std::string_view> names;
  names.reserve(kCommands.size());
  for (const Command& command : kCommands) names.push_back(command.name);
  const std::string cure = typed.find(' ') == std::string_view::npos
                               ? suggest(typed, names)
                               : "pass each word by itself, as in redis.call('GET', key)";
  throw DesignMistake(fmt::format("locklab does not model the Redis command {}: {}", excerpt(typed), cure));
}

const Command& look_up(std::string_view name) {
  for (const Command& command : kCommands) {
    if (spells(name, command.name)) return command;
  }
  refuse_unknown(name);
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

Reply wrong_arity(const Command& command, Caller caller) {
  if (caller == Caller::script)
    return Reply::error("ERR Wrong number of args calling Redis command from script");
  std::string name(command.name);
  for (char& letter : name) letter = static_cast<char>(letter - 'A' + 'a');
  return Reply::error(fmt::format("ERR wrong number of arguments for '{}' command", name));
}

}  // namespace

std::span<const Command> commands() { return kCommands; }

Reply dispatch(Database& database, const Words& words, Caller caller) {
  if (words.empty()) throw DesignMistake("a Redis call needs a command, as in redis.call('GET', key)");
  const Command& command = look_up(words.front());
  check_sizes(command, words);
  if (!fits_arity(command, words)) return wrong_arity(command, caller);
  if (caller == Caller::script && !command.in_scripts) {
    return Reply::error("ERR This Redis command is not allowed from script");
  }
  try {
    return command.handler(database, words);
  } catch (Refusal& refusal) {
    return Reply::error(std::move(refusal.error));
  }
}

}  // namespace locklab::redis
