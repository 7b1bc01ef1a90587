// A ZooKeeper ensemble as its clients see it: one tree that never loses a write, sessions and watches.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/servers/call.hpp"
#include "model/support/timeline.hpp"

namespace locklab {

struct Znode {
  std::string path;
  std::string data;
  std::optional<ClientId> owner;  // of an ephemeral one
  RequestId writer = kNobody;
  std::int64_t children_made = 0;  // the next sequence number
  bool operator==(const Znode&) const = default;
};

// A process has one from its first call. Its heartbeats keep it alive.
struct ZooKeeperSession {
  struct Expiry {
    Moment earliest;
    Moment latest;
    bool operator==(const Expiry&) const = default;
  };

  ClientId client{};
  bool expired = false;          // and the client has yet to learn of it
  std::optional<Expiry> expiry;  // while the client is silent
  bool operator==(const ZooKeeperSession&) const = default;
};

struct ZnodeWatch {
  ThreadId owner;
  std::string path;
  bool children = false;
  bool fired = false;
  bool operator==(const ZnodeWatch&) const = default;
};

struct ZooKeeper {
  std::vector<Znode> znodes;  // the oldest first; the root is there once it has had a child
  std::vector<ZooKeeperSession> sessions;
  std::vector<ZnodeWatch> watches;

  struct Outcome {
    std::optional<Reply> reply;                // none: it awaits a watch that has not fired
    std::optional<RequestId> deleted_foreign;  // the writer of a znode that it deleted
  };
  Outcome run(const Words& words, ThreadId thread, RequestId sender);

  [[nodiscard]] const ZooKeeperSession* session_of(ClientId client) const;
  ZooKeeperSession* session_of(ClientId client);
  void expire(ClientId client);
  // The client will never call again. Unless it has crashed its session lives on, and with it its znodes.
  void forget(ClientId client);

  bool operator==(const ZooKeeper&) const = default;
};

}  // namespace locklab
