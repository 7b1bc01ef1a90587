// The arguments of WAIT. The waiting is the node's business.
#include <algorithm>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/commands.hpp"
#include "model/servers/redis/commands/database.hpp"
#include "model/servers/redis/commands/handlers.hpp"
#include "model/servers/redis/commands/limits.hpp"

namespace locklab {
namespace redis {
namespace {

WaitRequest read_wait(const Words& words) {
  const std::int64_t replicas = integer(words[1]);
  const auto limit = as_integer(words[2]);
  if (!limit) throw Refusal{"ERR timeout is not an integer or out of range"};
  if (*limit < 0) throw Refusal{"ERR timeout is negative"};
  return {replicas, Millis{std::min(*limit, kMaxMillis)}};
}

}  // namespace

// This is the WAIT of a transaction or a script, which answers at once.
Reply wait(Database& database, const Words& words) {
  read_wait({words[0], database.exact(words[1]), database.exact(words[2])});
  const std::function<int()>& count = database.context().count_replicas;
  return Reply::integer(count ? count() : 0);
}

}  // namespace redis

bool may_block(const Words& words) {
  return as_wait(words) || redis::spells(std::string_view(words[0]).substr(0, 1), "B");
}

std::optional<WaitRequest> as_wait(const Words& words) {
  if (words.size() != 3 || !redis::spells(words[0], "WAIT")) return std::nullopt;
  try {
    return redis::read_wait(words);
  } catch (const redis::Refusal&) {
    return std::nullopt;
  }
}

}  // namespace locklab
