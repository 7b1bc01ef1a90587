// One Redis master with its replicas, which share its clock.
//
// A replica or a file that keeps up is not stored, since it equals the master. One that has fallen behind is
// the copy that it had then.
#pragma once
#include "model/servers/redis/clock.hpp"
#include "model/servers/redis/connections.hpp"
#include "model/servers/redis/keyspace.hpp"
#include "model/servers/redis/memory.hpp"
#include "model/servers/server.hpp"

namespace locklab {

inline constexpr std::string_view kConnectionLost = "the connection to Redis was lost";

struct LaggingReplica {
  int replica = 0;
  Keyspace keys;

  static void layout(auto& self, auto& way) { way(self.replica, self.keys); }
  bool operator==(const LaggingReplica&) const = default;
};

struct LaggingDisk {
  Keyspace keys;
  Moment restart_by;

  static void layout(auto& self, auto& way) {
    way(self.keys);
    way.moment(self.restart_by, Timing::deadline);
  }
  bool operator==(const LaggingDisk&) const = default;
};

struct Node : ServerModel {
  Keyspace keys;
  std::vector<LaggingReplica> lagging;  // sorted by replica
  std::optional<LaggingDisk> disk;
  std::optional<Moment> back_at;  // while it is down
  ServerClock clock;
  ServerMemory memory;
  Connections connections;

  // node_calls.cpp
  std::optional<std::string_view> turn_away(ThreadId thread, const Call& call);
  Served serve(const Call& call, const Sender& sender, CallContext& context);
  static std::optional<Millis> blocking_limit(const Call& call);
  void on_call_lost(ThreadId thread, const Call& call);
  void on_call_abandoned(ThreadId thread, ThreadId connection);
  void on_thread_end(ThreadId thread, ServerContext& context);
  void on_exit(ClientId client, bool crashed, ServerContext& context);

  // node_faults.cpp
  void list_faults(NodeId id, const FaultScope& scope, std::vector<Option>& options) const;
  std::optional<Struck> take(const Choice& choice, ServerContext& context);
  [[nodiscard]] bool is_troubled() const { return !lagging.empty() || disk || back_at; }
  // What its faults do, also for those who follow real nodes.
  [[nodiscard]] bool lags(int replica) const;
  void lag(int replica);
  void promote(int replica);
  void lag_disk(Moment now);
  void restart(const Scenario& scenario, Moment now);
  void jump_clock(Millis amount, Timeline& time);

  // node.cpp
  bool on_release(RequestId request);
  [[nodiscard]] bool is_entangled() const {
    return !memory.sessions.empty() || !memory.subscriptions.empty();
  }
  [[nodiscard]] bool keeps_for(ThreadId thread, RequestId request, Timeline& time) const;
  [[nodiscard]] bool has_keys_of(ClientId client) const;
  void drop_expired_keys(Timeline& time);
  void canonicalize(const Canonicalizer& canonicalizer);
  void mention_clients(ClientMentions& mentions) const;
  void sort_clients(const ClientOrder& order);
  [[nodiscard]] Description describe(NodeId id) const;
  [[nodiscard]] Reply picture(Timeline& time) const;

  static void layout(auto& self, auto& way) {
    way(self.keys, self.lagging, self.disk, self.connections);
    way.moment(self.back_at, Timing::exact);
    way.unless_default(self.clock);
    way.unless_default(self.memory);
  }
  bool operator==(const Node&) const = default;

 private:
  template <class Visit>
  void each_keyspace(const Visit& visit) {
    visit(keys);
    for (LaggingReplica& behind : lagging) visit(behind.keys);
    if (disk) visit(disk->keys);
  }
  void drop_connections();
};

}  // namespace locklab
