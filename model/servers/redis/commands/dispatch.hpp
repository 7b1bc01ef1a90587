// Takes one command to its handler, or to its connection's queue.
#pragma once
#include <cstdint>

#include "model/servers/redis/commands/database.hpp"

namespace locklab::redis {

enum class Caller : std::uint8_t { client, script };

// Throws DesignMistake for a command that is not in the table.
Reply dispatch(Database& database, const Words& words, Caller caller);

}  // namespace locklab::redis
