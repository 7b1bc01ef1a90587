// Commands that add to an integer in a string or a field. Each keeps the TTL.
#include <limits>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/collection.hpp"
#include "model/servers/redis/commands/handlers.hpp"

namespace locklab::redis {
namespace {

std::int64_t checked_sum(std::int64_t value, std::int64_t amount) {
  std::int64_t sum = 0;
  if (__builtin_add_overflow(value, amount, &sum)) throw Refusal{"ERR increment or decrement would overflow"};
  return sum;
}

Reply add_to_string(Database& database, const std::string& key, std::int64_t amount) {
  const Entry* entry = database.find(key, KeyType::string);
  const std::int64_t sum = checked_sum(entry == nullptr ? 0 : integer(entry->value), amount);
  if (entry == nullptr) {
    database.put(key, std::to_string(sum));
  } else {
    database.change_value(*entry, std::to_string(sum));
  }
  return Reply::integer(sum);
}

}  // namespace

Reply incr(Database& database, const Words& words) { return add_to_string(database, words[1], 1); }

Reply decr(Database& database, const Words& words) { return add_to_string(database, words[1], -1); }

Reply incrby(Database& database, const Words& words) {
  return add_to_string(database, words[1], integer(words[2]));
}

Reply decrby(Database& database, const Words& words) {
  const std::int64_t amount = integer(words[2]);
  if (amount == std::numeric_limits<std::int64_t>::min()) throw Refusal{"ERR decrement would overflow"};
  return add_to_string(database, words[1], -amount);
}

Reply hincrby(Database& database, const Words& words) {
  const std::int64_t amount = integer(words[3]);
  Collection hash(database, words[1], KeyType::hash);
  const auto at = hash.position(words[2]);
  if (!at) {
    hash.insert(hash.size(), words[2], std::to_string(amount));
    return Reply::integer(amount);
  }
  const auto value = as_integer(hash.members()[*at].value);
  if (!value) throw Refusal{"ERR hash value is not an integer"};
  const std::int64_t sum = checked_sum(*value, amount);
  hash.rewrite(*at, *at, std::to_string(sum));
  return Reply::integer(sum);
}

}  // namespace locklab::redis
