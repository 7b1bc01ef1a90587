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
  bool has_missed = false;  // something of the master's stream, if a search tracks writes

  static void layout(auto& self, auto& way) { way(self.replica, self.keys, self.has_missed); }
  bool operator==(const LaggingReplica&) const = default;
};

struct LaggingDisk {
  Keyspace keys;
  std::optional<Moment> restart_by;  // a snapshot may be of any age

  static void layout(auto& self, auto& way) {
    way(self.keys);
    way.moment(self.restart_by, Timing::deadline);
  }
  bool operator==(const LaggingDisk&) const = default;
};

// The master that a split brain has replaced.
struct OldMaster {
  Keyspace keys;
  ServerMemory memory;
  int replicas = 0;  // that still follow it

  std::optional<Moment> demoted_by;  // under Scenario::fault_length

  static void layout(auto& self, auto& way) {
    way(self.keys, self.memory, self.replicas);
    way.moment(self.demoted_by, Timing::deadline);
  }
  bool operator==(const OldMaster&) const = default;
};

struct Node : ServerModel {
  Keyspace keys;
  std::vector<LaggingReplica> lagging;  // sorted by replica
  bool splitting = false;               // they lag for a split brain, and not for a failover
  std::optional<LaggingDisk> disk;
  std::optional<Moment> back_at;  // while it is down
  std::optional<OldMaster> old_master;
  WaitScope wait_scope = WaitScope::either;  // once a WAIT has shown it
  ServerClock clock;
  ServerMemory memory;
  Connections connections;

  // node_calls.cpp
  std::optional<std::string_view> turn_away(const Call& call, const Sender& sender, CallContext& context);
  bool break_connection(ThreadId thread);
  Served serve(const Call& call, const Sender& sender, CallContext& context) {
    return context.has_outsiders ? serve_among_outsiders(call, sender, context)
                                 : serve_alone(call, sender, context);
  }
  // Calls go to the old master of a split brain until their connection has moved.
  [[nodiscard]] bool is_on_old_master(ThreadId connection) const {
    return old_master && !connections.of(connection).to_new_master;
  }
  static std::optional<Millis> blocking_limit(const Call& call);
  void on_call_lost(ThreadId thread, const Call& call);
  void on_call_abandoned(ThreadId thread, ThreadId connection);
  void on_thread_end(ThreadId thread, ServerContext& context);
  void on_exit(ClientId client, bool crashed, ServerContext& context);

  // node_strangers.cpp
  // It makes one of the writes of Approximation::strangers that the keys allow, if any.
  void serve_stranger(CallContext& context);

  // node_outsiders.cpp
  // No client of the view knows its tokens any more, so its keys might as well be an outsider's.
  void leave_to_outsiders();
  // They have all ended, and it keeps whatever they may have left.
  void outlast_outsiders(CallContext& context);

  // node_faults.cpp
  void list_faults(NodeId id, const FaultScope& scope, std::vector<Option>& options) const;
  std::optional<Struck> take(const Choice& choice, ServerContext& context);
  [[nodiscard]] bool is_troubled() const { return !lagging.empty() || disk || back_at || old_master; }
  // What its faults do, also for those who follow real nodes.
  [[nodiscard]] bool lags(int replica) const;
  void lag(int replica);
  void promote(int replica);
  void split(int replica, const Scenario& scenario);
  void lag_disk(const Scenario& scenario, Moment now);
  // The master has sent its replicas something.
  void replicate();
  void restart(const Scenario& scenario, Moment now);
  void jump_clock(Millis amount, Timeline& time);

  // node.cpp
  bool on_release(RequestId request);
  [[nodiscard]] bool is_entangled() const;
  [[nodiscard]] bool keeps_for(ThreadId thread, RequestId request, Timeline& time) const;
  [[nodiscard]] bool has_keys_of(ClientId client) const;
  void drop_expired_keys(Timeline& time);
  void canonicalize(const Canonicalizer& canonicalizer);
  void mention_clients(ClientMentions& mentions) const;
  void sort_clients(const ClientOrder& order);
  void copy_key(NodeId id, std::string_view key, const Node& from, Moment alive_at);
  [[nodiscard]] Description describe(NodeId id) const;

  static void layout(auto& self, auto& way) {
    way(self.keys, self.lagging, self.splitting, self.disk, self.old_master, self.wait_scope,
        self.connections);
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
    if (old_master) visit(old_master->keys);
  }
  // Calls visit(keys, memory, id) for each that clients can reach.
  static void each_master(auto& self, NodeId id, const auto& visit) {
    visit(self.keys, self.memory, id);
    if (self.old_master) visit(self.old_master->keys, self.old_master->memory, old_master_of(id));
  }
  Served serve_alone(const Call& call, const Sender& sender, CallContext& context);
  Served serve_among_outsiders(const Call& call, const Sender& sender, CallContext& context);
  void sweep(Timeline& time);
  void take_keys_of(int replica);
  void lose_sessions(const ServerMemory& lost);
};

}  // namespace locklab
