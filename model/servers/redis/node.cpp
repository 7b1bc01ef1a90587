// What a node shows of itself to the rules, to a search and to people.
#include "model/servers/redis/node.hpp"

#include <fmt/core.h>

#include "model/servers/redis/commands/sessions.hpp"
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

Description::Lock lock_in(const Entry& entry, bool on_old_master) {
  const RequestId writer = entry.members.empty() ? entry.writer : entry.members.front().writer;
  return {entry.key, writer.client, entry.expires, on_old_master};
}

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

bool Node::is_entangled() const {
  bool remembers = false;
  each_master(*this, {}, [&](const Keyspace&, const ServerMemory& kept, NodeId) {
    remembers = remembers || !kept.sessions.empty() || !kept.subscriptions.empty();
  });
  return remembers;
}

bool Node::keeps_for(ThreadId /*thread*/, RequestId request, Timeline& time) const {
  const auto is_its = [&](const Entry& entry) {
    return any_writer(entry, [&](RequestId writer) { return writer.is(request); }) &&
           !has_expired(entry, time);
  };
  return std::ranges::any_of(keys.entries, is_its) ||
         (old_master && std::ranges::any_of(old_master->keys.entries, is_its));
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

// As Redis does ten times a second. A replica or a file drops no key by itself.
void Node::sweep(Timeline& time) {
  const std::size_t before = keys.entries.size();
  each_master(*this, {}, [&](Keyspace& space, ServerMemory& kept, NodeId) {
    std::erase_if(space.entries, [&](const Entry& entry) {
      if (!has_expired(entry, time)) return false;
      redis::tell_watchers(kept, entry.key, redis::Change::removal);
      return true;
    });
  });
  if (keys.entries.size() != before) replicate();
}

void Node::canonicalize(const Canonicalizer& canonicalizer) {
  // A jump back can revive a key in a copy.
  const bool copies_keep_expired = canonicalizer.may_strike.has(Fault::server_clock);
  each_keyspace([&](Keyspace& space) {
    const bool is_copy = &space != &keys && !(old_master && &space == &old_master->keys);
    std::erase_if(space.entries, [&](const Entry& entry) {
      return entry.expires && !entry.awaited && !(is_copy && copies_keep_expired) &&
             canonicalizer.time.surely_passed(*entry.expires);
    });
    each_writer(space, [&](RequestId& writer) { canonicalizer.anonymize(writer); });
    for (Entry& entry : space.entries) canonicalizer.anonymize(entry.toucher);
  });
  const bool may_lag =
      canonicalizer.may_strike.has(Fault::failover) || canonicalizer.may_strike.has(Fault::split_brain);
  if (lagging.empty() && !may_lag) wait_scope = WaitScope::either;
}

void Node::mention_clients(ClientMentions& mentions) const {
  for (const Entry& entry : keys.entries) mentions.add(entry.writer.client);
  const auto mention = [&](const Keyspace& copy) {
    for (const Entry& entry : copy.entries) mentions.add(entry.writer.client);
  };
  for (const LaggingReplica& behind : lagging) mention(behind.keys);
  if (disk) mention(disk->keys);
  if (old_master) mention(old_master->keys);
}

void Node::sort_clients(const ClientOrder& order) {
  const auto owner = [](const auto& it) { return it.owner.client; };
  each_master(*this, {}, [&](Keyspace&, ServerMemory& kept, NodeId) {
    order.sort(kept.sessions, owner);
    order.sort(kept.subscriptions, owner);
  });
  order.sort(connections.used, owner);
}

void Node::copy_key(NodeId id, std::string_view key, const Node& from, Moment alive_at) {
  const bool old = is_old_master(id);
  if (old && !old_master) return;
  std::vector<Entry>& entries = (old ? old_master->keys : keys).entries;
  const Keyspace& source = old && from.old_master ? from.old_master->keys : from.keys;
  Entry* copy = copy_named(entries, source.entries, &Entry::key, key);
  if (copy != nullptr && copy->expires && copy->expires->offset < alive_at.offset) copy->expires = alive_at;
  std::ranges::sort(entries, {}, &Entry::key);
}

Description Node::describe(NodeId id) const {
  Description described{id};
  each_master(*this, id, [&](const Keyspace& space, const ServerMemory&, NodeId master) {
    const char* role = is_old_master(master) ? "old " : "";
    for (const Entry& entry : space.entries) {
      described.locks.push_back(lock_in(entry, is_old_master(master)));
      described.lines.push_back(
          fmt::format("{}node {}: {} = {}", role, index(id) + 1, entry.key, contents_text(entry)));
    }
  });
  for (const LaggingReplica& behind : lagging) {
    std::vector<Description::Lock>& locks = described.lagging[behind.replica];
    for (const Entry& entry : behind.keys.entries) locks.push_back(lock_in(entry, false));
  }
  return described;
}

}  // namespace locklab
