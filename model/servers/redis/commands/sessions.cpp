#include "model/servers/redis/commands/sessions.hpp"

#include <algorithm>

namespace locklab::redis {

Session* session_of(ServerMemory& memory, ThreadId connection) {
  const auto place = std::ranges::find(memory.sessions, connection, &Session::owner);
  return place == memory.sessions.end() ? nullptr : &*place;
}

Session& begin_session(ServerMemory& memory, ThreadId connection) {
  if (Session* session = session_of(memory, connection)) return *session;
  const auto is_later = [&](const Session& session) { return session.owner > connection; };
  return *memory.sessions.insert(std::ranges::find_if(memory.sessions, is_later), {.owner = connection});
}

void end_session(ServerMemory& memory, ThreadId connection) {
  std::erase_if(memory.sessions, [&](const Session& session) { return session.owner == connection; });
}

void tell_watchers(ServerMemory& memory, const std::string& key, Change change) {
  for (Session& session : memory.sessions) {
    const auto watch = std::ranges::find(session.watches, key, &Session::Watch::key);
    if (watch == session.watches.end() || (change == Change::removal && !watch->existed)) continue;
    session.dirty = true;
    session.watches.clear();
  }
}

}  // namespace locklab::redis
