// Commands on sets.
#include "model/servers/redis/commands/collection.hpp"
#include "model/servers/redis/commands/handlers.hpp"

namespace locklab::redis {
namespace {

Collection set_of(Database& database, const Words& words) { return {database, words[1], KeyType::set}; }

}  // namespace

Reply sadd(Database& database, const Words& words) {
  Collection members = set_of(database, words);
  const std::size_t before = members.size();
  for (const std::string& name : std::span(words).subspan(2)) {
    if (!members.position(name)) members.insert(members.size(), name);
  }
  return count_reply(members.size() - before);
}

Reply srem(Database& database, const Words& words) {
  return count_reply(set_of(database, words).remove(std::span(words).subspan(2)));
}

Reply sismember(Database& database, const Words& words) {
  return Reply::integer(set_of(database, words).position(words[2]) ? 1 : 0);
}

Reply scard(Database& database, const Words& words) { return count_reply(set_of(database, words).size()); }

Reply smembers(Database& database, const Words& words) {
  return names_reply(set_of(database, words).members());
}

}  // namespace locklab::redis
