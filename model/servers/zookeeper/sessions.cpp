// How a session begins, is kept alive and expires.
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

void ZooKeeper::list_timers(NodeId /*id*/, std::vector<Option>& options) const {
  for (const ZooKeeperSession& session : sessions) {
    if (session.expiry)
      options.push_back(
          {{Move::expire_session, {session.client}}, session.expiry->earliest, session.expiry->latest});
  }
}

std::optional<Struck> ZooKeeper::take(const Choice& choice, ServerContext& context) {
  if (choice.move != Move::expire_session) return std::nullopt;
  const ClientId client = choice.thread.client;
  const bool will_learn = !session_of(client)->orphaned;
  forget(client);
  if (will_learn) sessions.push_back({.client = client, .expired = true});
  delete_ephemerals(client);
  context.tell<event::SessionExpired>(client);
  return Struck{};
}

void ZooKeeper::forget(ClientId client) {
  std::erase_if(sessions, [&](const ZooKeeperSession& session) { return session.client == client; });
  std::erase_if(watches, [&](const ZnodeWatch& watch) { return watch.owner.client == client; });
}

}  // namespace locklab
