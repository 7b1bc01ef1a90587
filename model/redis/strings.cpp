// Commands on string values.
#include <array>

#include "model/redis/arguments.hpp"
#include "model/redis/database.hpp"
#include "model/redis/expiry.hpp"
#include "model/redis/handlers.hpp"

namespace locklab::redis {
namespace {

struct ExpiryOption {
  std::string_view name;
  Millis unit;
  Origin origin;
};

constexpr auto kExpiryOptions = std::to_array<ExpiryOption>({
    {"PX", kMillisecond, Origin::now},
    {"EX", kSecond, Origin::now},
    {"PXAT", kMillisecond, Origin::epoch},
    {"EXAT", kSecond, Origin::epoch},
});

const ExpiryOption* as_expiry_option(std::string_view word) {
  for (const ExpiryOption& option : kExpiryOptions) {
    if (spells(word, option.name)) return &option;
  }
  return nullptr;
}

struct SetOptions {
  bool nx = false;
  bool xx = false;
  bool get = false;
  bool keep_ttl = false;
  const ExpiryOption* expiry = nullptr;
  std::string_view amount;  // of `expiry`
};

[[noreturn]] void refuse_syntax() { throw Refusal{"ERR syntax error"}; }

// An option may be repeated, and then its last amount counts.
SetOptions read_set_options(const Words& words) {
  SetOptions options;
  for (std::size_t i = 3; i < words.size(); ++i) {
    if (spells(words[i], "NX")) {
      options.nx = true;
    } else if (spells(words[i], "XX")) {
      options.xx = true;
    } else if (spells(words[i], "GET")) {
      options.get = true;
    } else if (spells(words[i], "KEEPTTL")) {
      options.keep_ttl = true;
    } else {
      const ExpiryOption* expiry = as_expiry_option(words[i]);
      const bool clashes = options.expiry != nullptr && options.expiry != expiry;
      if (expiry == nullptr || clashes || i + 1 == words.size()) refuse_syntax();
      options.expiry = expiry;
      options.amount = words[++i];
    }
  }
  if ((options.nx && options.xx) || (options.keep_ttl && options.expiry != nullptr)) refuse_syntax();
  return options;
}

std::optional<Moment> expiry_of(const SetOptions& options, const Database& database) {
  if (options.expiry == nullptr) return std::nullopt;
  const std::int64_t count = integer(options.amount);
  if (count <= 0) refuse_expiry("set");
  const Millis span = expiry_span(count, options.expiry->unit, options.expiry->origin, "set");
  if (options.expiry->origin == Origin::epoch) return database.when_clock_reads(WallInstant{span});
  return database.time().now() + span;
}

Reply value_of(const Entry* entry) { return entry == nullptr ? Reply{} : Reply::text(entry->value); }

Reply add(Database& database, const std::string& key, std::int64_t amount) {
  const Entry* entry = database.find(key);
  std::int64_t sum = 0;
  if (__builtin_add_overflow(entry == nullptr ? 0 : integer(entry->value), amount, &sum)) {
    throw Refusal{"ERR increment or decrement would overflow"};
  }
  if (entry == nullptr) {
    database.put(key, std::to_string(sum));
  } else {
    database.change_value(*entry, std::to_string(sum));
  }
  return Reply::integer(sum);
}

}  // namespace

Reply set(Database& database, const Words& words) {
  const std::string& key = words[1];
  const SetOptions options = read_set_options(words);
  const std::optional<Moment> expires = expiry_of(options, database);
  const bool dated = expires && options.expiry->origin == Origin::epoch;
  const bool old_matters = options.nx || options.xx || options.get || options.keep_ttl || dated;
  const Entry* old = old_matters ? database.find(key) : nullptr;
  if (old != nullptr ? options.nx : options.xx) return options.get ? value_of(old) : Reply{};

  Reply reply = options.get ? value_of(old) : Reply::status("OK");
  if (old != nullptr && options.keep_ttl) {
    database.change_value(*old, words[2]);
    return reply;
  }
  // A value that is born expired deletes the old one as surely as DEL.
  if (old != nullptr && dated && database.time().passed(*expires)) database.remove(*old);
  database.put(key, words[2], expires);
  return reply;
}

Reply setnx(Database& database, const Words& words) {
  if (database.find(words[1]) != nullptr) return Reply::integer(0);
  database.put(words[1], words[2]);
  return Reply::integer(1);
}

Reply get(Database& database, const Words& words) { return value_of(database.find(words[1])); }

Reply getset(Database& database, const Words& words) {
  Reply old = get(database, words);
  database.put(words[1], words[2]);
  return old;
}

Reply incr(Database& database, const Words& words) { return add(database, words[1], 1); }

Reply decr(Database& database, const Words& words) { return add(database, words[1], -1); }

}  // namespace locklab::redis
