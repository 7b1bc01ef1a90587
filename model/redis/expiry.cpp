// Commands that set and read a key's TTL.
#include "model/redis/expiry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/error.hpp"
#include "model/redis/arguments.hpp"
#include "model/redis/database.hpp"
#include "model/redis/handlers.hpp"
#include "model/redis/limits.hpp"

namespace locklab::redis {
namespace {

struct Conditions {
  bool nx = false;
  bool xx = false;
  bool gt = false;
  bool lt = false;
};

Conditions read_conditions(std::span<const std::string> options) {
  Conditions only;
  for (const std::string& option : options) {
    if (spells(option, "NX")) {
      only.nx = true;
    } else if (spells(option, "XX")) {
      only.xx = true;
    } else if (spells(option, "GT")) {
      only.gt = true;
    } else if (spells(option, "LT")) {
      only.lt = true;
    } else {
      throw Refusal{"ERR Unsupported option " + option};
    }
  }
  if (only.nx && (only.xx || only.gt || only.lt)) {
    throw Refusal{"ERR NX and XX, GT or LT options at the same time are not compatible"};
  }
  if (only.gt && only.lt) throw Refusal{"ERR GT and LT options at the same time are not compatible"};
  return only;
}

// A key with no TTL counts as one that expires last of all.
bool allows(Conditions only, std::optional<Moment> current, Moment wanted, Timeline& time) {
  if (!current) return !only.xx && !only.gt;
  if (only.gt) return !time.in_order(wanted, *current);
  if (only.lt) return !time.in_order(*current, wanted);
  return !only.nx;
}

Reply expire_after(Database& database, const Words& words, Millis unit, std::string_view command) {
  const Conditions only = read_conditions(std::span(words).subspan(3));
  const Millis span = expiry_span(integer(words[2]), unit, Origin::now, command);
  const Moment wanted = database.time().now() + span;
  const Entry* entry = database.find(words[1]);
  if (entry == nullptr || !allows(only, entry->expires, wanted, database.time())) return Reply::integer(0);
  if (span > Millis::zero()) {
    database.change_expiry(*entry, wanted);
  } else {
    database.remove(*entry);
  }
  return Reply::integer(1);
}

// Rounds half up. Bisection makes a branch of each second, where between() would make one of each
// millisecond.
std::int64_t seconds_until(Moment expires, Timeline& time) {
  const Moment rounded_now = time.now() - kSecond / 2;
  const auto at_least = [&](std::int64_t seconds) {
    return time.in_order(rounded_now + seconds * kSecond, expires);
  };
  std::int64_t too_many = 1;
  while (at_least(too_many)) too_many *= 2;
  std::int64_t enough = too_many / 2;
  while (too_many - enough > 1) {
    const std::int64_t middle = (enough + too_many) / 2;
    (at_least(middle) ? enough : too_many) = middle;
  }
  return enough;
}

std::int64_t millis_until(Moment expires, Timeline& time) {
  return time.between(time.now(), expires).count();
}

Reply time_left(Database& database, const std::string& key, std::int64_t (*until)(Moment, Timeline&)) {
  const Entry* entry = database.find(key);
  if (entry == nullptr) return Reply::integer(-2);
  return Reply::integer(entry->expires ? until(*entry->expires, database.time()) : -1);
}

}  // namespace

void refuse_expiry(std::string_view command) {
  throw Refusal{fmt::format("ERR invalid expire time in '{}' command", command)};
}

Millis expiry_span(std::int64_t count, Millis unit, Origin origin, std::string_view command) {
  if (count > Millis::max() / unit || count < Millis::min() / unit) refuse_expiry(command);
  const std::int64_t millis = count * unit.count();
  if (origin == Origin::now && Millis{millis} > WallInstant::max() - kWallStart) refuse_expiry(command);
  if (millis > kMaxMillis) {
    throw DesignMistake(
        fmt::format("the expiry time of '{}' is {} ms, and the limit is {}: use a smaller one", command,
                    millis, kMaxMillis));
  }
  return Millis{std::max(millis, -kMaxMillis)};
}

Reply expire(Database& database, const Words& words) {
  return expire_after(database, words, kSecond, "expire");
}

Reply pexpire(Database& database, const Words& words) {
  return expire_after(database, words, kMillisecond, "pexpire");
}

Reply ttl(Database& database, const Words& words) { return time_left(database, words[1], seconds_until); }

Reply pttl(Database& database, const Words& words) { return time_left(database, words[1], millis_until); }

}  // namespace locklab::redis
