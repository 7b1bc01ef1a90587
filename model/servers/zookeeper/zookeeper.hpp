// A ZooKeeper ensemble as its clients see it: one tree that never loses a write, sessions and watches.
//
// It lists children in any order. A parent that it made on the way may be a container, which it may delete
// once that is empty. A silent client may lose its connection, its session, or both.
#pragma once
#include "model/servers/server.hpp"

namespace locklab {

struct Znode {
  std::string path;
  std::string data;
  std::optional<ClientId> owner;  // of an ephemeral one
  RequestId writer = kNobody;
  std::int64_t children_made = 0;  // the next sequence number
  bool container = false;          // it was made for the sake of a child

  static void layout(auto& self, auto& way) {
    way(self.path, self.data, self.owner, self.writer, self.children_made, self.container);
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
  bool dropped = false;          // this silence has cost the connection
  bool disconnected = false;     // and the client has yet to connect again
  std::vector<ThreadId> told;    // those for whom that has failed a call

  static void layout(auto& self, auto& way) {
    way(self.client, self.expired, self.expiry, self.orphaned, self.dropped, self.disconnected, self.told);
  }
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
  static constexpr const char* kLostConnection = "the connection to ZooKeeper was lost";

  std::vector<Znode> znodes;  // the oldest first; the root is there once it has had a child
  std::vector<ZooKeeperSession> sessions;
  std::vector<ZnodeWatch> watches;

  // tree.cpp
  Served serve(const Call& call, const Sender& sender, CallContext& context);
  static std::optional<Millis> blocking_limit(const Call& call);

  // sessions.cpp
  void on_silence(ClientId client, bool silent, ServerContext& context);
  void on_exit(ClientId client, bool crashed, ServerContext& context);
  std::optional<std::string_view> fails_with_connection(ThreadId thread, const Call& call, bool answered,
                                                        ServerContext& context);
  void list_faults(NodeId id, const FaultScope& scope, std::vector<Option>& options) const;
  [[nodiscard]] bool is_entangled() const { return !sessions.empty(); }
  [[nodiscard]] bool has_session(ClientId client) const;

  // zookeeper.cpp
  void list_timers(NodeId id, std::vector<Option>& options) const;
  std::optional<Struck> take(const Choice& choice, ServerContext& context);
  bool on_release(RequestId request);
  [[nodiscard]] bool keeps_for(ThreadId thread, RequestId request, Timeline& time) const;
  void canonicalize(const Canonicalizer& canonicalizer);
  void mention_clients(ClientMentions& mentions) const;
  void sort_clients(const ClientOrder& order);
  void tell_changes(const ZooKeeper& before, EventSink& events) const;
  void copy_key(NodeId /*id*/, std::string_view path, const ZooKeeper& from, Moment /*alive_at*/) {
    copy_named(znodes, from.znodes, &Znode::path, path);
  }
  [[nodiscard]] Description describe(NodeId id) const;

  static void layout(auto& self, auto& way) { way(self.znodes, self.sessions, self.watches); }
  bool operator==(const ZooKeeper&) const = default;

 private:
  ZooKeeperSession* session_of(ClientId client);
  // Gives false, once, if the client's session has expired.
  bool connect(ClientId client);
  // Whether the thread's call meets a connection that is lost.
  bool is_disconnected(ThreadId thread, ServerContext& context);
  void drop_connection(ClientId client, ServerContext& context);
  void expire_session(ClientId client, ServerContext& context);
  // Its session and its watches, but not its znodes.
  void forget(ClientId client);
  void delete_ephemerals(ClientId client);
  [[nodiscard]] bool is_empty_container(const Znode& znode) const;
  void remove_container(ServerContext& context);
};

}  // namespace locklab
