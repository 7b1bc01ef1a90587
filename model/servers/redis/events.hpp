// What happens to a Redis node.
#pragma once
#include "model/servers/redis/contents.hpp"
#include "model/trace/event_kind.hpp"

namespace locklab::event {

struct KeyChanged {
  NodeId node{};
  std::string key;
  std::optional<std::string> value;  // none: the key is gone; a collection is spelt for people
  std::optional<Instant> expires;    // the last instant at which it is alive
  std::optional<ClientId> writer;    // who wrote the value
  KeyType type = KeyType::string;
  Words items;  // of a collection: its elements, each followed by its value or score if it has one

  static constexpr Kind kKind{"key-changed", Role::change};
  void write(auto& out) const {
    out.with("node", node).with("key", key).with("value", value);
    out.with("expires", expires).with("writer", writer);
    if (type != KeyType::string) out.with("type", type_name(type)).with("items", items);
  }
};

// Told at the first instant when the key is gone. No KeyChanged repeats it.
struct KeyExpired {
  NodeId node{};
  std::string key;
  std::optional<ClientId> writer;

  static constexpr Kind kKind{"key-expired", Role::step};
  void write(auto& out) const { out.with("node", node).with("key", key).with("writer", writer); }
};

// The process has ended or crashed, and with it this subscription.
struct Unsubscribed {
  ThreadId thread;
  NodeId node{};
  std::string channel;

  static constexpr Kind kKind{"unsubscribed"};
  void write(auto& out) const { out.by(thread).with("node", node).with("channel", channel); }
};

// The replica has every write so far, and will get no more.
struct ReplicaLagged {
  NodeId node{};
  int replica = 0;
  bool before_split = false;  // and not before a failover

  static constexpr Kind kKind{"replica-lagged", Role::step, Fault::failover};
  void write(auto& out) const {
    out.replica(node, replica);
    if (before_split) out.with("before_split", true);
  }
};

// The master died. The replica took its place, with fresh replicas of its own.
struct Promoted {
  NodeId node{};
  int replica = 0;

  static constexpr Kind kKind{"promoted", Role::step, Fault::failover};
  void write(auto& out) const { out.replica(node, replica); }
};

// The file on disk, a snapshot or a journal, has every write so far, and will get no more.
struct DiskLagged {
  NodeId node{};

  static constexpr Kind kKind{"disk-lagged", Role::step, Fault::restart};
  void write(auto& out) const { out.with("node", node); }
};

// With a downtime, the node is away until it has Recovered.
struct Restarted {
  NodeId node{};

  static constexpr Kind kKind{"restarted", Role::step, Fault::restart};
  void write(auto& out) const { out.with("node", node); }
};

struct Recovered {
  NodeId node{};

  static constexpr Kind kKind{"recovered"};
  void write(auto& out) const { out.with("node", node); }
};

struct Evicted {
  NodeId node{};
  std::string key;

  static constexpr Kind kKind{"evicted", Role::step, Fault::eviction};
  void write(auto& out) const { out.with("node", node).with("key", key); }
};

struct ServerClockJumped {
  NodeId node{};
  Millis amount{};

  static constexpr Kind kKind{"server-clock-jumped", Role::step, Fault::server_clock};
  void write(auto& out) const { out.with("node", node).with("amount", amount); }
};

struct ServerClockDrifted {
  NodeId node{};
  Drift drift{};

  static constexpr Kind kKind{"server-clock-drifted", Role::step, Fault::server_clock};
  void write(auto& out) const { out.with("node", node).with("drift", drift); }
};

// The replica has become a master. The old one keeps its keys, its connections and the replicas that kept up.
struct Split {
  NodeId node{};
  int replica = 0;

  static constexpr Kind kKind{"split", Role::step, Fault::split_brain};
  void write(auto& out) const { out.replica(node, replica); }
};

// One of the old master's replicas now follows the new one.
struct Repointed {
  NodeId node{};

  static constexpr Kind kKind{"repointed", Role::step};
  void write(auto& out) const { out.with("node", node); }
};

// The old master has become a replica.
struct Demoted {
  NodeId node{};

  static constexpr Kind kKind{"demoted", Role::step};
  void write(auto& out) const { out.with("node", node); }
};

// The thread's client library has opened a new connection to the node's master, and has told the design
// nothing.
struct Reconnected {
  ThreadId thread;
  NodeId node{};

  static constexpr Kind kKind{"reconnected"};
  void write(auto& out) const { out.by(thread).with("node", node); }
};

// The next WAIT depends on the server's version, and is answered as this scope says.
struct WaitScoped {
  NodeId node{};
  WaitScope scope{};

  static constexpr Kind kKind{"wait-scoped"};
  void write(auto& out) const { out.with("node", node).with("scope", name(scope)); }
};

using OfRedis = std::tuple<KeyChanged, KeyExpired, Unsubscribed, ReplicaLagged, Promoted, DiskLagged,
                           Restarted, Recovered, Evicted, ServerClockJumped, ServerClockDrifted, Split,
                           Repointed, Demoted, Reconnected, WaitScoped>;

}  // namespace locklab::event
