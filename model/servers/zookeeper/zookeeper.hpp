// A ZooKeeper ensemble as its clients see it: one tree that never loses a write, sessions and watches.
#pragma once
#include "model/servers/server.hpp"

namespace locklab {

struct Znode {
  std::string path;
  std::string data;
  std::optional<ClientId> owner;  // of an ephemeral one
  RequestId writer = kNobody;
  std::int64_t children_made = 0;  // the next sequence number

  static void layout(auto& self, auto& way) {
    way(self.path, self.data, self.owner, self.writer, self.children_made);
  }
  bool operator==(const Znode&) const = default;
};

// A process has one from its first call. Its heartbeats keep it alive.
struct ZooKeeperSession {
  struct Expiry {
    Moment earliest;
    Moment latest;

    static void layout(auto& self, auto& way) {
      way.moment(self.earliest, Timing::not_before);
      way.moment(self.latest, Timing::deadline);
    }
    bool operator==(const Expiry&) const = default;
  };

  ClientId client{};
  bool expired = false;          // and the client has yet to learn of it
  std::optional<Expiry> expiry;  // while the client is silent
  bool orphaned = false;         // the client has crashed

  static void layout(auto& self, auto& way) { way(self.client, self.expired, self.expiry, self.orphaned); }
  bool operator==(const ZooKeeperSession&) const = default;
};

struct ZnodeWatch {
  ThreadId owner;
  std::string path;
  bool children = false;
  bool fired = false;

  static void layout(auto& self, auto& way) { way(self.owner, self.path, self.children, self.fired); }
  bool operator==(const ZnodeWatch&) const = default;
};

struct ZooKeeper : ServerModel {
  static constexpr NodeId kId = kZooKeeper;

  std::vector<Znode> znodes;  // the oldest first; the root is there once it has had a child
  std::vector<ZooKeeperSession> sessions;
  std::vector<ZnodeWatch> watches;

  // tree.cpp
  Served serve(const Call& call, const Sender& sender, CallContext& context);
  static std::optional<Millis> blocking_limit(const Call& call);

  // sessions.cpp
  void on_silence(ClientId client, bool silent, ServerContext& context);
  void on_exit(ClientId client, bool crashed, ServerContext& context);
  void list_timers(NodeId id, std::vector<Option>& options) const;
  std::optional<Struck> take(const Choice& choice, ServerContext& context);
  [[nodiscard]] bool is_entangled() const { return !sessions.empty(); }
  [[nodiscard]] bool has_session(ClientId client) const;

  // zookeeper.cpp
  bool on_release(RequestId request);
  [[nodiscard]] bool keeps_for(ThreadId thread, RequestId request, Timeline& time) const;
  void canonicalize(const Canonicalizer& canonicalizer);
  void mention_clients(ClientMentions& mentions) const;
  void sort_clients(const ClientOrder& order);
  void tell_changes(const ZooKeeper& before, EventSink& events) const;
  [[nodiscard]] Description describe(NodeId id) const;

  static void layout(auto& self, auto& way) { way(self.znodes, self.sessions, self.watches); }
  bool operator==(const ZooKeeper&) const = default;

 private:
  ZooKeeperSession* session_of(ClientId client);
  // Gives false, once, if the client's session has expired.
  bool connect(ClientId client);
  // Its session and its watches, but not its znodes.
  void forget(ClientId client);
  void delete_ephemerals(ClientId client);
};

}  // namespace locklab
