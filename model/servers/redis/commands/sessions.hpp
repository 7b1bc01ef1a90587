// What the rest of the server needs to know about WATCH and MULTI.
#pragma once
#include <cstdint>
#include <string>

#include "model/servers/redis/memory.hpp"

namespace locklab::redis {

// Null for a connection that is inside neither. The pointer lasts until a session begins or ends.
Session* session_of(ServerMemory& memory, ThreadId connection);
Session& begin_session(ServerMemory& memory, ThreadId connection);
void end_session(ServerMemory& memory, ThreadId connection);

enum class Change : std::uint8_t { write, removal };

// Dooms the transactions that watch `key`. The removal of one that had expired before WATCH changes nothing.
void tell_watchers(ServerMemory& memory, const std::string& key, Change change);

}  // namespace locklab::redis
