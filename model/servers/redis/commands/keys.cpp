// Commands on keys of any type.
#include "model/servers/redis/commands/database.hpp"
#include "model/servers/redis/commands/handlers.hpp"
#include "model/support/error.hpp"

namespace locklab::redis {

Reply del(Database& database, const Words& words) {
  std::int64_t deleted = 0;
  for (const std::string& key : std::span(words).subspan(1)) {
    if (const Entry* entry = database.find(key)) {
      database.remove(*entry);
      ++deleted;
    }
  }
  return Reply::integer(deleted);
}

Reply exists(Database& database, const Words& words) {
  std::int64_t found = 0;
  for (const std::string& key : std::span(words).subspan(1)) {
    if (database.find(key) != nullptr) ++found;
  }
  return Reply::integer(found);
}

Reply key_type(Database& database, const Words& words) {
  const Entry* entry = database.find(words[1]);
  if (entry == nullptr) return Reply::status("none");
  switch (entry->type) {
    case KeyType::string:
      return Reply::status("string");
    case KeyType::hash:
      return Reply::status("hash");
    case KeyType::list:
      return Reply::status("list");
    case KeyType::set:
      return Reply::status("set");
    case KeyType::zset:
      return Reply::status("zset");
  }
  broken("a key has a type");
}

}  // namespace locklab::redis
