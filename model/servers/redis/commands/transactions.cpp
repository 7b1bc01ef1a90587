// WATCH, MULTI and their kin. The dispatcher does the queuing.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/database.hpp"
#include "model/servers/redis/commands/dispatch.hpp"
#include "model/servers/redis/commands/handlers.hpp"
#include "model/servers/redis/commands/limits.hpp"
#include "model/servers/redis/commands/sessions.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kTooManyWatched{"a connection may WATCH at most {0} keys: call UNWATCH or EXEC",
                                          "一个连接最多 WATCH {0} 个键：请调用 UNWATCH 或 EXEC"};

}  // namespace locklab::err

namespace locklab::redis {
namespace {

// Ends the connection's transaction, and gives what it was.
Session end_transaction(CommandContext& context, std::string_view command) {
  Session* session = session_of(context.memory, context.connection);
  if (session == nullptr || !session->queuing) throw Refusal{fmt::format("ERR {} without MULTI", command)};
  Session ended = std::move(*session);
  end_session(context.memory, context.connection);
  return ended;
}

}  // namespace

Reply watch(Database& database, const Words& words) {
  Session& session = begin_session(database.context().memory, database.context().connection);
  if (session.queuing) throw Refusal{"ERR WATCH inside MULTI is not allowed"};
  for (const std::string& key : std::span(words).subspan(1)) {
    if (session.dirty || std::ranges::count(session.watches, key, &Session::Watch::key) > 0) continue;
    if (session.watches.size() >= kMaxQueued) {
      throw DesignMistake(err::kTooManyWatched(kMaxQueued));
    }
    session.watches.push_back({key, database.is_alive(key)});
  }
  return Reply::status("OK");
}

Reply unwatch(Database& database, const Words& /*words*/) {
  end_session(database.context().memory, database.context().connection);
  return Reply::status("OK");
}

Reply multi(Database& database, const Words& /*words*/) {
  Session& session = begin_session(database.context().memory, database.context().connection);
  if (std::exchange(session.queuing, true)) throw Refusal{"ERR MULTI calls can not be nested"};
  return Reply::status("OK");
}

Reply exec(Database& database, const Words& /*words*/) {
  const Session session = end_transaction(database.context(), "EXEC");
  if (session.aborted) throw Refusal{"EXECABORT Transaction discarded because of previous errors."};
  const auto has_expired = [&](const Session::Watch& watched) {
    return watched.existed && !database.is_alive(watched.key);
  };
  if (session.dirty || std::ranges::any_of(session.watches, has_expired)) return {};
  database.begin_atomic_part();
  std::vector<Reply> replies;
  for (const Words& queued : session.queue) replies.push_back(dispatch(database, queued, Caller::client));
  return Reply::array(std::move(replies));
}

Reply discard(Database& database, const Words& /*words*/) {
  end_transaction(database.context(), "DISCARD");
  return Reply::status("OK");
}

}  // namespace locklab::redis
