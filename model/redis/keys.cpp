// Commands on keys of any type.
#include "model/redis/database.hpp"
#include "model/redis/handlers.hpp"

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

}  // namespace locklab::redis
