#include "model/redis/commands.hpp"

#include "model/redis/database.hpp"
#include "model/redis/table.hpp"

namespace locklab {

Reply run_command(Keyspace& keys, const Words& words, CommandContext& context) {
  redis::Database database(keys, context);
  return redis::dispatch(database, words, redis::Caller::client);
}

}  // namespace locklab
