// Commands that read a string, and may then delete it or change its TTL.
#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/database.hpp"
#include "model/servers/redis/commands/expiry.hpp"
#include "model/servers/redis/commands/handlers.hpp"
#include "model/support/common_errors.hpp"

namespace locklab::redis {
namespace {

Reply delete_if(Database& database, const Entry* entry, bool condition) {
  if (condition) database.remove(*entry);
  return Reply::integer(condition ? 1 : 0);
}

}  // namespace

Reply get(Database& database, const Words& words) {
  const Entry* entry = database.find(words[1], KeyType::string);
  return entry == nullptr ? Reply{} : Reply::text(entry->value);
}

Reply mget(Database& database, const Words& words) {
  std::vector<Reply> values;
  for (const std::string& key : std::span(words).subspan(1)) {
    const Entry* entry = database.find(key);
    values.push_back(entry != nullptr && entry->type == KeyType::string ? Reply::text(entry->value)
                                                                        : Reply{});
  }
  return Reply::array(std::move(values));
}

Reply getex(Database& database, const Words& words) {
  ExpiryOption expiry;
  bool clears = false;
  for (std::size_t at = 2; at < words.size(); ++at) {
    if (spells(words[at], "PERSIST")) {
      clears = true;
    } else {
      expiry.read(words, at);
    }
  }
  if (clears && expiry.scale != nullptr) refuse_syntax();
  const Entry* entry = database.find(words[1], KeyType::string);
  if (entry == nullptr) return {};
  const std::optional<Moment> expires = expiry.moment(database, "getex");
  Reply value = Reply::text(entry->value);
  if (expiry.is_date() && database.time().in_order(*expires, database.time().now())) {
    database.remove(*entry);
  } else if (expires || (clears && entry->expires)) {
    database.change_expiry(*entry, expires);
  }
  return value;
}

Reply getdel(Database& database, const Words& words) {
  const Entry* entry = database.find(words[1], KeyType::string);
  if (entry == nullptr) return {};
  Reply value = Reply::text(entry->value);
  database.remove(*entry);
  return value;
}

Reply delex(Database& database, const Words& words) {
  if (words.size() == 2) return del(database, words);
  if (words.size() != 4) refuse_word_count("delex");
  const Entry* entry = database.find(words[1]);
  if (entry == nullptr) return Reply::integer(0);
  if (entry->type != KeyType::string)
    throw Refusal{"ERR Key should be of string type if conditions are specified"};
  const std::string& condition = words[2];
  if (spells(condition, "IFEQ"))
    return delete_if(database, entry, database.are_equal(entry->value, words[3]));
  if (spells(condition, "IFNE"))
    return delete_if(database, entry, !database.are_equal(entry->value, words[3]));
  if (spells(condition, "IFDEQ") || spells(condition, "IFDNE")) {
    refuse_unmodelled(condition, err::kCompareValue());
  }
  throw Refusal{"ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE"};
}

Reply delifeq(Database& database, const Words& words) {
  const Entry* entry = database.find(words[1], KeyType::string);
  return delete_if(database, entry, entry != nullptr && database.are_equal(entry->value, words[2]));
}

}  // namespace locklab::redis
