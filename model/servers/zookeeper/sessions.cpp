// How a session begins, is kept alive, loses its connection and expires.
#include "model/servers/zookeeper/calls.hpp"
#include "model/servers/zookeeper/zookeeper.hpp"

namespace locklab {

bool ZooKeeper::has_session(ClientId client) const {
  return std::ranges::count(sessions, client, &ZooKeeperSession::client) > 0;
}

ZooKeeperSession* ZooKeeper::session_of(ClientId client) {
  const auto found = std::ranges::find(sessions, client, &ZooKeeperSession::client);
  return found == sessions.end() ? nullptr : &*found;
}

bool ZooKeeper::connect(ClientId client) {
  const ZooKeeperSession* session = session_of(client);
  const bool expired = session != nullptr && session->expired;
  if (session == nullptr) sessions.push_back({client});
  if (expired) forget(client);
  return !expired;
}

// A session lasts for a lease after its last heartbeat, and a client sends three in that time.
void ZooKeeper::on_silence(ClientId client, bool silent, ServerContext& context) {
  ZooKeeperSession* session = session_of(client);
  if (session == nullptr || session->expired) return;
  if (!silent) {
    session->expiry.reset();
    session->dropped = false;
  } else if (!session->expiry) {
    const Moment latest = context.time.now() + context.scenario.lease;
    session->expiry = {latest - context.scenario.lease / 3, latest};
  }
}

// Unless the client has crashed its session lives on, and with it its znodes.
void ZooKeeper::on_exit(ClientId client, bool crashed, ServerContext& /*context*/) {
  const ZooKeeperSession* session = session_of(client);
  const auto expiry = session != nullptr ? session->expiry : std::nullopt;
  forget(client);
  if (crashed && expiry) sessions.push_back({.client = client, .expiry = expiry, .orphaned = true});
}

// A client gives up on its connection two thirds of a lease after the last heartbeat, which is a third of a
// lease before the session can expire.
void ZooKeeper::list_faults(NodeId /*id*/, const FaultScope& scope, std::vector<Option>& options) const {
  for (const ZooKeeperSession& session : sessions) {
    if (session.expiry && !session.dropped && !session.orphaned)
      options.push_back(
          {{Move::drop_connection, {session.client}}, session.expiry->earliest - scope.scenario.lease / 3});
  }
}

void ZooKeeper::drop_connection(ClientId client, ServerContext& context) {
  ZooKeeperSession& session = *session_of(client);
  session.dropped = session.disconnected = true;
  session.told.clear();
  context.tell<event::ConnectionDropped>(client);
}

// That a watch has fired is no reply of the server's, so it is not lost.
std::optional<std::string_view> ZooKeeper::fails_with_connection(ThreadId thread, const Call& call,
                                                                 bool answered, ServerContext& context) {
  if (answered && std::holds_alternative<zk::Await>(zk::request_of(call.words).operation))
    return std::nullopt;
  if (context.time.draw(0, 1) == 0) return std::nullopt;
  session_of(thread.client)->told.push_back(thread);
  return kLostConnection;
}

// It fails some call, and at most one of each thread. The first that it does not fail has connected again.
bool ZooKeeper::is_disconnected(ThreadId thread, ServerContext& context) {
  ZooKeeperSession& session = *session_of(thread.client);
  if (!session.disconnected) return false;
  session.disconnected =
      session.told.empty() || (std::ranges::count(session.told, thread) == 0 && context.time.draw(0, 1) == 1);
  if (session.disconnected) {
    session.told.push_back(thread);
    context.tell<event::ConnectionMissed>(thread.client);
  } else {
    session.told.clear();
  }
  return session.disconnected;
}

void ZooKeeper::expire_session(ClientId client, ServerContext& context) {
  const bool will_learn = !session_of(client)->orphaned;
  forget(client);
  if (will_learn) sessions.push_back({.client = client, .expired = true});
  delete_ephemerals(client);
  context.tell<event::SessionExpired>(client);
}

void ZooKeeper::forget(ClientId client) {
  std::erase_if(sessions, [&](const ZooKeeperSession& session) { return session.client == client; });
  std::erase_if(watches, [&](const ZnodeWatch& watch) { return watch.owner.client == client; });
}

}  // namespace locklab
