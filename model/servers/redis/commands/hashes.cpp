// Commands on hashes.
#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/collection.hpp"
#include "model/servers/redis/commands/handlers.hpp"

namespace locklab::redis {
namespace {

Collection hash_of(Database& database, const Words& words) { return {database, words[1], KeyType::hash}; }

// Counts the fields that are new.
std::size_t write_fields(Database& database, const Words& words, std::string_view command) {
  if (words.size() % 2 != 0) refuse_word_count(command);
  Collection hash = hash_of(database, words);
  const std::size_t before = hash.size();
  for (std::size_t field = 2; field < words.size(); field += 2) {
    if (const auto at = hash.position(words[field])) {
      hash.rewrite(*at, *at, words[field + 1]);
    } else {
      hash.insert(hash.size(), words[field], words[field + 1]);
    }
  }
  return hash.size() - before;
}

}  // namespace

Reply hset(Database& database, const Words& words) {
  return count_reply(write_fields(database, words, "hset"));
}

Reply hmset(Database& database, const Words& words) {
  write_fields(database, words, "hmset");
  return Reply::status("OK");
}

Reply hsetnx(Database& database, const Words& words) {
  Collection hash = hash_of(database, words);
  if (hash.position(words[2])) return Reply::integer(0);
  hash.insert(hash.size(), words[2], words[3]);
  return Reply::integer(1);
}

Reply hget(Database& database, const Words& words) { return hash_of(database, words).value_reply(words[2]); }

Reply hmget(Database& database, const Words& words) {
  const Collection hash = hash_of(database, words);
  std::vector<Reply> values;
  for (const std::string& field : std::span(words).subspan(2)) values.push_back(hash.value_reply(field));
  return Reply::array(std::move(values));
}

Reply hgetall(Database& database, const Words& words) {
  std::vector<Reply> items;
  for (const Member& field : hash_of(database, words).members()) {
    items.push_back(Reply::text(field.name));
    items.push_back(Reply::text(field.value));
  }
  return Reply::array(std::move(items));
}

Reply hkeys(Database& database, const Words& words) {
  return names_reply(hash_of(database, words).members());
}

Reply hvals(Database& database, const Words& words) {
  std::vector<Reply> values;
  for (const Member& field : hash_of(database, words).members()) values.push_back(Reply::text(field.value));
  return Reply::array(std::move(values));
}

Reply hlen(Database& database, const Words& words) { return count_reply(hash_of(database, words).size()); }

Reply hexists(Database& database, const Words& words) {
  return Reply::integer(hash_of(database, words).position(words[2]) ? 1 : 0);
}

Reply hdel(Database& database, const Words& words) {
  return count_reply(hash_of(database, words).remove(std::span(words).subspan(2)));
}

}  // namespace locklab::redis
