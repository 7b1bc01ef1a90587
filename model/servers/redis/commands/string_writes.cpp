// SET and its older relatives.
#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/database.hpp"
#include "model/servers/redis/commands/expiry.hpp"
#include "model/servers/redis/commands/handlers.hpp"
#include "model/support/common_errors.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kOneCondition{"servers differ on it, so give only one",
                                       "各服务器的处理不同，请只给一个条件"};

}  // namespace locklab::err

namespace locklab::redis {
namespace {

enum class SetIf : std::uint8_t { always, absent, present, equal, unequal };

bool compares(SetIf condition) { return condition == SetIf::equal || condition == SetIf::unequal; }

struct SetOptions {
  SetIf condition = SetIf::always;
  std::string_view compared;  // for `equal` and `unequal`
  bool get = false;
  bool keep_ttl = false;
  ExpiryOption expiry;
};

SetOptions read_set_options(const Words& words) {
  SetOptions options;
  const auto only_if = [&](SetIf condition) {
    if (options.condition != SetIf::always && (compares(options.condition) || compares(condition))) {
      refuse_unmodelled("IFEQ or IFNE beside another condition", err::kOneCondition());
    }
    if (options.condition != SetIf::always && options.condition != condition) refuse_syntax();
    options.condition = condition;
  };
  for (std::size_t at = 3; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (spells(word, "NX")) {
      only_if(SetIf::absent);
    } else if (spells(word, "XX")) {
      only_if(SetIf::present);
    } else if (spells(word, "GET")) {
      options.get = true;
    } else if (spells(word, "KEEPTTL")) {
      options.keep_ttl = true;
    } else if ((spells(word, "IFEQ") || spells(word, "IFNE")) && at + 1 < words.size()) {
      only_if(spells(word, "IFEQ") ? SetIf::equal : SetIf::unequal);
      options.compared = words[++at];
    } else if (spells(word, "IFDEQ") || spells(word, "IFDNE")) {
      refuse_unmodelled(word, err::kCompareValue());
    } else {
      options.expiry.read(words, at);
    }
  }
  if (options.keep_ttl && options.expiry.scale != nullptr) refuse_syntax();
  return options;
}

bool may_set(const Database& database, const SetOptions& options, const Entry* old) {
  switch (options.condition) {
    case SetIf::always:
      return true;
    case SetIf::absent:
      return old == nullptr;
    case SetIf::present:
      return old != nullptr;
    case SetIf::equal:
      return old != nullptr && database.are_equal(old->value, options.compared);
    case SetIf::unequal:
      return old == nullptr || !database.are_equal(old->value, options.compared);
  }
  broken("SET has a condition");
}

// Null too where the old key makes no difference.
const Entry* key_before_set(Database& database, const std::string& key, const SetOptions& options) {
  if (options.get || compares(options.condition)) return database.find(key, KeyType::string);
  const bool matters = options.condition != SetIf::always || options.keep_ttl || options.expiry.is_date();
  return matters ? database.find(key) : nullptr;
}

Reply set_reply(const SetOptions& options, const Entry* old, bool writes) {
  if (options.get) return old == nullptr ? Reply{} : Reply::text(old->value);
  return writes ? Reply::status("OK") : Reply{};
}

Reply set_expiring(Database& database, const Words& words, const TimeScale& scale, std::string_view command) {
  database.put(words[1], words[3], ExpiryOption{&scale, words[2]}.moment(database, command));
  return Reply::status("OK");
}

}  // namespace

Reply set(Database& database, const Words& words) {
  const std::string& key = words[1];
  const SetOptions options = read_set_options(words);
  const std::optional<Moment> expires = options.expiry.moment(database, "set");
  const Entry* old = key_before_set(database, key, options);
  const bool writes = may_set(database, options, old);
  Reply reply = set_reply(options, old, writes);
  if (writes && old != nullptr && options.keep_ttl) {
    database.change_value(*old, words[2]);
  } else if (writes) {
    // A value that is born expired deletes the old one as surely as DEL.
    if (old != nullptr && options.expiry.is_date() && database.time().passed(*expires)) database.remove(*old);
    database.put(key, words[2], expires);
  }
  return reply;
}

Reply setnx(Database& database, const Words& words) {
  if (database.find(words[1]) != nullptr) return Reply::integer(0);
  database.put(words[1], words[2]);
  return Reply::integer(1);
}

Reply setex(Database& database, const Words& words) { return set_expiring(database, words, kEx, "setex"); }

Reply psetex(Database& database, const Words& words) { return set_expiring(database, words, kPx, "psetex"); }

Reply getset(Database& database, const Words& words) {
  Reply old = get(database, words);
  database.put(words[1], words[2]);
  return old;
}

Reply mset(Database& database, const Words& words) {
  if (words.size() % 2 == 0) refuse_word_count("mset");
  for (std::size_t at = 1; at < words.size(); at += 2) database.put(words[at], words[at + 1]);
  return Reply::status("OK");
}

Reply msetnx(Database& database, const Words& words) {
  if (words.size() % 2 == 0) refuse_word_count("msetnx");
  for (std::size_t at = 1; at < words.size(); at += 2) {
    if (database.find(words[at]) != nullptr) return Reply::integer(0);
  }
  mset(database, words);
  return Reply::integer(1);
}

}  // namespace locklab::redis
