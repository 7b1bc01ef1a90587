// What ZooKeeper shows of itself to the rules, to a search and to people.
#include "model/servers/zookeeper/zookeeper.hpp"

namespace locklab {

void ZooKeeper::list_timers(NodeId /*id*/, std::vector<Option>& options) const {
  for (const ZooKeeperSession& session : sessions) {
    if (session.expiry)
      options.push_back(
          {{Move::expire_session, {session.client}}, session.expiry->earliest, session.expiry->latest});
  }
  if (std::ranges::any_of(znodes, [this](const Znode& znode) { return is_empty_container(znode); }))
    offer(options, {Move::remove_container});
}

std::optional<Struck> ZooKeeper::take(const Choice& choice, ServerContext& context) {
  const ClientId client = choice.thread.client;
  if (choice.move == Move::drop_connection) {
    drop_connection(client, context);
    return Struck{.disconnected = client};
  }
  if (choice.move == Move::expire_session) {
    expire_session(client, context);
  } else if (choice.move == Move::remove_container) {
    remove_container(context);
  } else {
    return std::nullopt;
  }
  return Struck{};
}

bool ZooKeeper::on_release(RequestId request) {
  bool any = false;
  for (Znode& znode : znodes) {
    if (znode.writer == request) znode.writer.released = any = true;
  }
  return any;
}

bool ZooKeeper::keeps_for(ThreadId /*thread*/, RequestId request, Timeline& /*time*/) const {
  return std::ranges::count(znodes, request, &Znode::writer) > 0;
}

void ZooKeeper::canonicalize(const Canonicalizer& canonicalizer) {
  for (Znode& znode : znodes) {
    canonicalizer.anonymize(znode.writer);
    if (znode.owner && !has_session(*znode.owner)) znode.owner = kNobody.client;
  }
}

void ZooKeeper::mention_clients(ClientMentions& mentions) const {
  for (const Znode& znode : znodes) mentions.add(znode.writer.client);
}

void ZooKeeper::sort_clients(const ClientOrder& order) {
  order.sort(sessions, [](const ZooKeeperSession& it) { return it.client; });
  order.sort(watches, [](const ZnodeWatch& it) { return it.owner.client; });
}

void ZooKeeper::tell_changes(const ZooKeeper& before, EventSink& events) const {
  for (const Znode& znode : before.znodes) {
    if (std::ranges::count(znodes, znode.path, &Znode::path) == 0)
      events.tell(event::ZnodeChanged{znode.path});
  }
  for (const Znode& znode : znodes) {
    const auto old = std::ranges::find(before.znodes, znode.path, &Znode::path);
    if (znode.path != "/" && (old == before.znodes.end() || old->data != znode.data))
      events.tell(event::ZnodeChanged{znode.path, znode.data, znode.owner});
  }
}

Description ZooKeeper::describe(NodeId id) const {
  Description described{id};
  for (const Znode& znode : znodes) {
    if (znode.owner) described.locks.push_back({znode.path.substr(znode.path.rfind('/') + 1), *znode.owner});
    described.lines.push_back("znode " + znode.path);
  }
  return described;
}

}  // namespace locklab
