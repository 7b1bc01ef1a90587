// Commands that add to an integer in a string or a field. Each keeps the TTL.
#include <cmath>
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

// What a search stores in place of the sum, if anything. It does not count in a new counter until something
// depends on it. `value` is null for a new one.
std::optional<std::string> estimated_sum(const Database& database, const std::string* value,
                                         std::int64_t amount) {
  const OpenValues* open = database.context().open;
  if (open == nullptr) return std::nullopt;
  const Estimates& estimates = open->arithmetic.estimates();
  const Estimate unread = open->arithmetic.here(Estimate::Kind::count);
  if (value == nullptr && estimates.allow(unread)) return seal(Number::unread(unread));
  const std::optional<Number> number = value != nullptr ? database.open_number(*value) : std::nullopt;
  if (number && number->form == Number::Form::unread && number->estimate.kind == Estimate::Kind::count)
    return *value;

  const Estimate capped = open->arithmetic.here(Estimate::Kind::range);
  if (!open->tests_liveness || !estimates.caps_counters || amount <= 0 || !estimates.allow(capped))
    return std::nullopt;
  if (number)
    return number->form == Number::Form::range && std::isinf(number->high) && number->is_integer
               ? std::optional(*value)
               : std::nullopt;
  const std::optional<std::int64_t> count = value != nullptr ? as_integer(*value) : 0;
  if (!count) return std::nullopt;
  return seal({.form = Number::Form::range,
               .low = static_cast<double>(*count) + 1,
               .high = HUGE_VAL,
               .estimate = capped});
}

Reply add_to_string(Database& database, const std::string& key, std::int64_t amount) {
  const Entry* entry = database.find(key, KeyType::string);
  const auto store = [&](const std::string& value) {
    entry == nullptr ? database.put(key, value) : database.change_value(*entry, value);
  };
  if (const auto estimate = estimated_sum(database, entry == nullptr ? nullptr : &entry->value, amount)) {
    store(*estimate);
    return Reply::open(*estimate);
  }
  const std::int64_t sum = checked_sum(entry == nullptr ? 0 : database.integer(entry->value), amount);
  store(std::to_string(sum));
  return Reply::integer(sum);
}

}  // namespace

Reply incr(Database& database, const Words& words) { return add_to_string(database, words[1], 1); }

Reply decr(Database& database, const Words& words) { return add_to_string(database, words[1], -1); }

Reply incrby(Database& database, const Words& words) {
  return add_to_string(database, words[1], database.integer(words[2]));
}

Reply decrby(Database& database, const Words& words) {
  const std::int64_t amount = database.integer(words[2]);
  if (amount == std::numeric_limits<std::int64_t>::min()) throw Refusal{"ERR decrement would overflow"};
  return add_to_string(database, words[1], -amount);
}

Reply hincrby(Database& database, const Words& words) {
  const std::int64_t amount = database.integer(words[3]);
  Collection hash(database, words[1], KeyType::hash);
  const auto at = hash.position(words[2]);
  if (const auto estimate = estimated_sum(database, at ? &hash.members()[*at].value : nullptr, amount)) {
    at ? hash.rewrite(*at, *at, *estimate) : hash.insert(hash.size(), words[2], *estimate);
    return Reply::open(*estimate);
  }
  if (!at) {
    hash.insert(hash.size(), words[2], std::to_string(amount));
    return Reply::integer(amount);
  }
  const auto value = as_integer(database.exact(hash.members()[*at].value));
  if (!value) throw Refusal{"ERR hash value is not an integer"};
  const std::int64_t sum = checked_sum(*value, amount);
  hash.rewrite(*at, *at, std::to_string(sum));
  return Reply::integer(sum);
}

}  // namespace locklab::redis
