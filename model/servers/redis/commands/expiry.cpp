// Commands that set and read a key's TTL.
#include "model/servers/redis/commands/expiry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/database.hpp"
#include "model/servers/redis/commands/handlers.hpp"
#include "model/servers/redis/commands/limits.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<3> kExpiryTooLong{
    "the expiry time of '{0}' is {1} ms, and the limit is {2}: use a smaller one",
    "'{0}' 的过期时间是 {1} 毫秒，上限是 {2}：请用小一些的值"};

}  // namespace locklab::err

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

[[noreturn]] void refuse_expiry(std::string_view command) {
  throw Refusal{fmt::format("ERR invalid expire time in '{}' command", command)};
}

Moment expiry_moment(const Database& database, std::int64_t count, const TimeScale& scale,
                     std::string_view command) {
  if (count > Millis::max() / scale.unit || count < Millis::min() / scale.unit) refuse_expiry(command);
  const std::int64_t millis = count * scale.unit.count();
  if (scale.origin == Origin::now && Millis{millis} > WallInstant::max() - kWallStart) refuse_expiry(command);
  if (millis > kMaxMillis) {
    throw DesignMistake(err::kExpiryTooLong(command, millis, kMaxMillis));
  }
  const Millis span{std::max(millis, -kMaxMillis)};
  return scale.origin == Origin::now ? database.after(span) : database.when_clock_reads(WallInstant{span});
}

// An amount that is open. `count` stands for it, and has only its sign.
struct OpenExpiry {
  std::int64_t count = 0;
  Moment moment;
};

std::optional<OpenExpiry> open_expiry(const Database& database, std::string_view word,
                                      const TimeScale& scale) {
  const std::optional<Number> count = database.open_number(word);
  if (!count) return std::nullopt;
  if (!count->is_integer) {
    require_no_seal(word);
    refuse(Obstacle::rounding);
  }
  if (!count->was_positive && database.is_below(*count, {}, true))
    return OpenExpiry{0, database.time().now()};
  const Number millis = database.calculate(Operation::mul, *count,
                                           Number::known(static_cast<double>(scale.unit.count()), true));
  return OpenExpiry{1,
                    scale.origin == Origin::now ? database.after(millis) : database.when_clock_reads(millis)};
}

Reply set_expiry(Database& database, const Words& words, const TimeScale& scale, std::string_view command) {
  const Conditions only = read_conditions(std::span(words).subspan(3));
  const std::optional<OpenExpiry> open = open_expiry(database, words[2], scale);
  const std::int64_t count = open ? open->count : integer(words[2]);
  const Moment wanted = open ? open->moment : expiry_moment(database, count, scale, command);
  Timeline& time = database.time();
  const Entry* entry = database.find(words[1]);
  if (entry == nullptr || !allows(only, entry->expires, wanted, time)) return Reply::integer(0);
  if (count <= 0 || (scale.origin == Origin::epoch && time.in_order(wanted, time.now()))) {
    database.remove(*entry);
  } else {
    database.change_expiry(*entry, wanted);
  }
  return Reply::integer(1);
}

Reply life_left(Database& database, const std::string& key, Millis unit) {
  const Entry* entry = database.find(key);
  if (entry == nullptr) return Reply::integer(-2);
  return entry->expires ? database.time_left(*entry->expires, unit) : Reply::integer(-1);
}

}  // namespace

void ExpiryOption::read(const Words& words, std::size_t& at) {
  for (const TimeScale* named : {&kPx, &kEx, &kPxAt, &kExAt}) {
    if (!spells(words[at], named->option)) continue;
    if ((scale != nullptr && scale != named) || at + 1 == words.size()) break;
    *this = {named, words[++at]};
    return;
  }
  refuse_syntax();
}

std::optional<Moment> ExpiryOption::moment(const Database& database, std::string_view command) const {
  if (scale == nullptr) return std::nullopt;
  const std::optional<OpenExpiry> open = open_expiry(database, amount, *scale);
  const std::int64_t count = open ? open->count : integer(amount);
  if (count <= 0) refuse_expiry(command);
  return open ? open->moment : expiry_moment(database, count, *scale, command);
}

Reply expire(Database& database, const Words& words) { return set_expiry(database, words, kEx, "expire"); }

Reply pexpire(Database& database, const Words& words) { return set_expiry(database, words, kPx, "pexpire"); }

Reply expireat(Database& database, const Words& words) {
  return set_expiry(database, words, kExAt, "expireat");
}

Reply pexpireat(Database& database, const Words& words) {
  return set_expiry(database, words, kPxAt, "pexpireat");
}

Reply persist(Database& database, const Words& words) {
  const Entry* entry = database.find(words[1]);
  if (entry == nullptr || !entry->expires) return Reply::integer(0);
  database.change_expiry(*entry, std::nullopt);
  return Reply::integer(1);
}

Reply ttl(Database& database, const Words& words) { return life_left(database, words[1], kEx.unit); }

Reply pttl(Database& database, const Words& words) { return life_left(database, words[1], kPx.unit); }

}  // namespace locklab::redis
