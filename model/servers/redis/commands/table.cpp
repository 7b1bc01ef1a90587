#include "model/servers/redis/commands/table.hpp"

#include <array>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/handlers.hpp"

namespace locklab::redis {
namespace {

constexpr Traits kClientsOnly{.in_scripts = false};
constexpr Traits kSteersTransaction{.in_scripts = false, .queued = false};

constexpr auto kCommands = std::to_array<Command>({
    {"SET", -3, set, "Writes a value. Options: NX, XX, GET, EX, PX, EXAT, PXAT, KEEPTTL."},
    {"SETNX", 3, setnx, "Writes a value if the key is absent."},
    {"SETEX", 4, setex, "Writes a value with a TTL in seconds."},
    {"PSETEX", 4, psetex, "Writes a value with a TTL in milliseconds."},
    {"MSET", -3, mset, "Writes several values."},
    {"MSETNX", -3, msetnx, "Writes several values if all the keys are absent."},
    {"GET", 2, get, "Reads a value."},
    {"MGET", -2, mget, "Reads several values."},
    {"GETSET", 3, getset, "Writes a value, clears the TTL and gives the old value."},
    {"GETEX", -2, getex, "Reads a value. Options: EX, PX, EXAT, PXAT, PERSIST."},
    {"GETDEL", 2, getdel, "Reads a value and deletes it."},
    {"INCR", 2, incr, "Adds 1 and keeps the TTL."},
    {"DECR", 2, decr, "Subtracts 1 and keeps the TTL."},
    {"INCRBY", 3, incrby, "Adds an integer and keeps the TTL."},
    {"DECRBY", 3, decrby, "Subtracts an integer and keeps the TTL."},
    {"DEL", -2, del, "Deletes keys and counts them."},
    {"UNLINK", -2, del, "The same as DEL."},
    {"DELEX", -2, delex, "Deletes a key. Options: IFEQ, IFNE.", {}, {.redis8 = true}},
    {"DELIFEQ", 3, delifeq, "Deletes a key if it has this value.", {}, {.valkey = true}},
    {"EXISTS", -2, exists, "Counts the keys that are there."},
    {"TYPE", 2, key_type, "Gives a key's type."},
    {"EXPIRE", -3, expire, "Sets a TTL in seconds. Options: NX, XX, GT, LT."},
    {"PEXPIRE", -3, pexpire, "Sets a TTL in milliseconds. Options: NX, XX, GT, LT."},
    {"EXPIREAT", -3, expireat, "Sets an expiry time in seconds. Options: NX, XX, GT, LT."},
    {"PEXPIREAT", -3, pexpireat, "Sets an expiry time in milliseconds. Options: NX, XX, GT, LT."},
    {"PERSIST", 2, persist, "Clears a TTL."},
    {"TTL", 2, ttl, "Gives the time left, to the nearest second."},
    {"PTTL", 2, pttl, "Gives the time left in milliseconds."},
    {"HSET", -4, hset, "Writes fields of a hash, and counts the new ones."},
    {"HMSET", -4, hmset, "Writes fields of a hash."},
    {"HSETNX", 4, hsetnx, "Writes a field if it is absent."},
    {"HINCRBY", 4, hincrby, "Adds an integer to a field."},
    {"HGET", 3, hget, "Reads a field."},
    {"HMGET", -3, hmget, "Reads several fields."},
    {"HGETALL", 2, hgetall, "Gives all fields, each followed by its value."},
    {"HKEYS", 2, hkeys, "Gives the names of all fields."},
    {"HVALS", 2, hvals, "Gives the values of all fields."},
    {"HLEN", 2, hlen, "Counts the fields."},
    {"HEXISTS", 3, hexists, "Tells whether a field is there."},
    {"HDEL", -3, hdel, "Deletes fields and counts them."},
    {"LPUSH", -3, lpush, "Adds elements at the head of a list."},
    {"RPUSH", -3, rpush, "Adds elements at the tail."},
    {"LPOP", -2, lpop, "Takes one element, or a given number, from the head."},
    {"RPOP", -2, rpop, "Takes one element, or a given number, from the tail."},
    {"BLPOP", -3, blpop, "Takes a head from the first list that has one, or waits.", kClientsOnly},
    {"BRPOP", -3, brpop, "Takes a tail from the first list that has one, or waits.", kClientsOnly},
    {"LMOVE", 5, lmove, "Moves an element from an end of one list to an end of another."},
    {"BLMOVE", 6, blmove, "Does LMOVE, or waits.", kClientsOnly},
    {"RPOPLPUSH", 3, rpoplpush, "Moves the tail of one list to the head of another."},
    {"BRPOPLPUSH", 4, brpoplpush, "Does RPOPLPUSH, or waits.", kClientsOnly},
    {"LLEN", 2, llen, "Counts the elements."},
    {"LINDEX", 3, lindex, "Reads the element at an index."},
    {"LRANGE", 4, lrange, "Reads the elements between two indexes."},
    {"LREM", 4, lrem, "Deletes elements that have this value."},
    {"LTRIM", 4, ltrim, "Keeps only the elements between two indexes."},
    {"SADD", -3, sadd, "Adds members to a set, and counts the new ones."},
    {"SREM", -3, srem, "Deletes members and counts them."},
    {"SISMEMBER", 3, sismember, "Tells whether a member is there."},
    {"SCARD", 2, scard, "Counts the members."},
    {"SMEMBERS", 2, smembers, "Gives all members.", {.ordered = false}},
    {"ZADD", -4, zadd, "Scores members of a sorted set. Options: NX, XX, GT, LT, CH, INCR."},
    {"ZINCRBY", 4, zincrby, "Adds to a score."},
    {"ZINTERSTORE", -4, zinterstore, "Stores an intersection. Options: WEIGHTS, AGGREGATE."},
    {"ZSCORE", 3, zscore, "Reads a score."},
    {"ZRANK", 3, zrank, "Gives a member's rank, from the lowest score."},
    {"ZREVRANK", 3, zrevrank, "Gives a member's rank, from the highest score."},
    {"ZCARD", 2, zcard, "Counts the members."},
    {"ZCOUNT", 4, zcount, "Counts the members between two scores."},
    {"ZRANGE", -4, zrange, "Reads a range. Options: BYSCORE, REV, LIMIT, WITHSCORES."},
    {"ZREVRANGE", -4, zrevrange, "The same as ZRANGE with REV."},
    {"ZRANGEBYSCORE", -4, zrangebyscore, "The same as ZRANGE with BYSCORE."},
    {"ZREVRANGEBYSCORE", -4, zrevrangebyscore, "The same as ZRANGE with BYSCORE and REV."},
    {"ZREM", -3, zrem, "Deletes members and counts them."},
    {"ZREMRANGEBYSCORE", 4, zremrangebyscore, "Deletes the members between two scores."},
    {"ZREMRANGEBYRANK", 4, zremrangebyrank, "Deletes the members between two ranks."},
    {"ZPOPMIN", -2, zpopmin, "Deletes and gives the members with the lowest scores."},
    {"ZPOPMAX", -2, zpopmax, "Deletes and gives the members with the highest scores."},
    {"WATCH", -2, watch, "Makes the next EXEC fail if these keys change or expire.", kSteersTransaction},
    {"UNWATCH", 1, unwatch, "Forgets the watched keys.", kClientsOnly},
    {"MULTI", 1, multi, "Begins to queue commands.", kSteersTransaction},
    {"EXEC", 1, exec, "Runs the queued commands atomically, or gives nil.", kSteersTransaction},
    {"DISCARD", 1, discard, "Drops the queued commands and the watched keys.", kSteersTransaction},
    {"EVAL", -3, eval, "Loads a Lua 5.1 script, and runs it atomically.", kClientsOnly},
    {"EVALSHA", -3, evalsha, "Runs a loaded script, named by its SHA-1.", kClientsOnly},
    {"SCRIPT LOAD", 3, script_load, "Loads a script, and gives its SHA-1.", kClientsOnly},
    {"SCRIPT EXISTS", -3, script_exists, "Tells which scripts are loaded.", kClientsOnly},
    {"SCRIPT FLUSH", -2, script_flush, "Forgets all scripts.", kClientsOnly},
    {"PUBLISH", 3, publish, "Sends a message to a channel's subscribers, and counts them."},
    {"TIME", 1, server_time, "Reads the server's clock, as seconds and microseconds."},
    {"PING", -1, ping, "Gives PONG, or its argument."},
    {"WAIT", 3, wait, "Waits until replicas have this connection's writes."},
});

constexpr auto kNewerOptions = std::to_array<NewerOption>({
    {"SET", "IFEQ", "Writes only if the key has this value.", {.redis8 = true, .valkey = true}},
    {"SET", "IFNE", "Writes unless the key has this value.", {.redis8 = true}},
});

// A hash table, made by the compiler, from a name's first word in any letter case to its row.
constexpr std::size_t kSlots = 256;
static_assert(2 * kCommands.size() < kSlots);

// The last eight letters of a word, in capitals. No byte but a letter turns into a letter.
constexpr std::uint64_t packed_letters(std::string_view word) {
  constexpr unsigned kCaseBit = 0x20;
  std::uint64_t letters = 0;
  for (const char letter : word) letters = letters << 8U | (static_cast<unsigned char>(letter) & ~kCaseBit);
  return letters;
}

constexpr std::size_t first_slot(std::uint64_t letters) {
  return (letters * 0x9e3779b97f4a7c15 >> 56U) % kSlots;
}

struct Slot {
  const Command* command = nullptr;
  std::uint64_t letters = 0;
  std::string_view word;
  std::string_view subcommand;
};

constexpr auto kIndex = [] {
  std::array<Slot, kSlots> slots{};
  for (const Command& command : kCommands) {
    const std::string_view word = command.name.substr(0, command.name.find(' '));
    const std::uint64_t letters = packed_letters(word);
    std::size_t slot = first_slot(letters);
    while (!slots[slot].word.empty()) slot = (slot + 1) % kSlots;
    slots[slot] = {&command, letters, word,
                   command.name.substr(std::min(word.size() + 1, command.name.size()))};
  }
  return slots;
}();

}  // namespace

std::span<const Command> commands() { return kCommands; }

std::span<const NewerOption> newer_options() { return kNewerOptions; }

const Command* find_command(const Words& words) {
  if (words.empty()) return nullptr;
  const std::string_view word = words[0];
  const std::uint64_t letters = packed_letters(word);
  for (std::size_t at = first_slot(letters); kIndex[at].command != nullptr; at = (at + 1) % kSlots) {
    const Slot& slot = kIndex[at];
    if (slot.letters != letters || slot.word.size() != word.size()) continue;
    if (word.size() > sizeof letters && !spells(word, slot.word)) continue;
    if (slot.subcommand.empty() || (words.size() > 1 && spells(words[1], slot.subcommand)))
      return slot.command;
  }
  return nullptr;
}

}  // namespace locklab::redis
