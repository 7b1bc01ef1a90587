#include "model/servers/redis/commands/commands.hpp"

#include <algorithm>

#include "model/servers/redis/commands/database.hpp"
#include "model/servers/redis/commands/dispatch.hpp"
#include "model/servers/redis/commands/sessions.hpp"

namespace locklab {

Reply run_command(Keyspace& keys, const Words& words, CommandContext& context) {
  redis::Database database(keys, context);
  return redis::dispatch(database, words, redis::Caller::client);
}

void evict(Keyspace& keys, ServerMemory& memory, const std::string& key) {
  const auto place = std::ranges::find(keys.entries, key, &Entry::key);
  if (place == keys.entries.end()) return;
  redis::tell_watchers(memory, key, redis::Change::removal);
  keys.entries.erase(place);
}

}  // namespace locklab
