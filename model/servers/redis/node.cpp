// What a node shows of itself to the rules, to a search and to people.
#include "model/servers/redis/node.hpp"

#include <fmt/core.h>

#include "model/servers/redis/contents.hpp"

namespace locklab {
namespace {

void each_writer(Keyspace& keys, const auto& visit) {
  for (Entry& entry : keys.entries) {
    visit(entry.writer);
    for (Member& member : entry.members) visit(member.writer);
  }
}

bool any_writer(const Entry& entry, const auto& test) {
  return test(entry.writer) || std::ranges::any_of(entry.members, test, &Member::writer);
}

bool has_expired(const Entry& entry, Timeline& time) { return entry.expires && time.passed(*entry.expires); }

}  // namespace

bool Node::on_release(RequestId request) {
  bool any = false;
  each_keyspace([&](Keyspace& space) {
    each_writer(space, [&](RequestId& writer) {
      if (writer == request) writer.released = any = true;
    });
  });
  return any;
}

bool Node::keeps_for(ThreadId /*thread*/, RequestId request, Timeline& time) const {
  return std::ranges::any_of(keys.entries, [&](const Entry& entry) {
    return any_writer(entry, [&](RequestId writer) { return writer.is(request); }) &&
           !has_expired(entry, time);
  });
}

bool Node::has_keys_of(ClientId client) const {
  return std::ranges::any_of(keys.entries, [&](const Entry& entry) {
    return any_writer(entry, [&](RequestId writer) { return writer.client == client; });
  });
}

void Node::drop_expired_keys(Timeline& time) {
  each_keyspace([&](Keyspace& space) {
    std::erase_if(space.entries, [&](const Entry& entry) { return has_expired(entry, time); });
  });
}

void Node::canonicalize(const Canonicalizer& canonicalizer) {
  each_keyspace([&](Keyspace& space) {
    std::erase_if(space.entries, [&](const Entry& entry) {
      return entry.expires && !entry.awaited && canonicalizer.time.surely_passed(*entry.expires);
    });
    each_writer(space, [&](RequestId& writer) { canonicalizer.anonymize(writer); });
  });
  if (!canonicalizer.may_lose_connections) connections.change_all([](Connection& it) { it.wrote = false; });
}

void Node::mention_clients(ClientMentions& mentions) const {
  for (const Entry& entry : keys.entries) mentions.add(entry.writer.client);
  for (const LaggingReplica& behind : lagging) {
    for (const Entry& entry : behind.keys.entries) mentions.add(entry.writer.client);
  }
}

void Node::sort_clients(const ClientOrder& order) {
  const auto owner = [](const auto& it) { return it.owner.client; };
  order.sort(memory.sessions, owner);
  order.sort(memory.subscriptions, owner);
  order.sort(connections.used, owner);
}

Description Node::describe(NodeId id) const {
  Description described{id};
  for (const Entry& entry : keys.entries) {
    const RequestId writer = entry.members.empty() ? entry.writer : entry.members.front().writer;
    described.locks.push_back({entry.key, writer.client, entry.expires});
    described.lines.push_back(
        fmt::format("node {}: {} = {}", index(id) + 1, entry.key, contents_text(entry)));
  }
  return described;
}

Reply Node::picture(Timeline& time) const {
  Reply live = Reply::array({});
  for (const Entry& entry : keys.entries) {
    if (has_expired(entry, time)) continue;
    live.items.push_back(Reply::array(
        {Reply::text(entry.key), Reply::text(std::string(type_name(entry.type))),
         entry.type == KeyType::string ? Reply::text(entry.value) : Reply::texts(items_of(entry))}));
  }
  return live;
}

}  // namespace locklab
