// One node of the model, made of real servers: a master, its replicas, and the connections to it.
//
// Replicas that keep up hold just what the master holds, so they join only when a run first needs them, for
// a failover or a WAIT. In a failover the master loses its connections and its place, and its process is
// kept to serve as a later replica. In a restart it is killed.
#pragma once
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "model/spec/scenario.hpp"
#include "model/trace/event.hpp"
#include "real/redis/clients.hpp"
#include "real/redis/replica.hpp"
#include "real/sentinel/sentinel.hpp"

namespace locklab::real {

class Node {
 public:
  explicit Node(const Program& program);

  // Begins a run: no keys, scripts, connections or lag, and the clock at the start.
  void reset(const Scenario& scenario);
  Server& master() { return *master_; }
  // Null unless its brain is split.
  Node* old_master() { return old_master_.get(); }
  Clients& clients() { return *clients_; }

  // From now on a restart sets its uptime to zero, and it is then of no use to a run that begins earlier.
  void show_uptime() { shows_uptime_ = true; }

  void move_to(Instant at);
  void jump_clock(Millis amount);

  // Makes ready for a command that reaches the master in some other way than call().
  void expect(const Words& command);
  // The replicas join, and have every write.
  void bring_replicas();
  // The reply, or nothing if the server holds it back.
  std::optional<Reply> call(ThreadId thread, const Words& command);

  // Does what the event says of this node, if it is a fault.
  void undergo(const Event::What& what);
  void lag(int replica);
  void promote(int replica);
  void lag_disk();
  void restart();
  void split(int replica);
  void repoint();
  void demote();

  // The next promote() is of this replica, and is left to a real Sentinel. The node must not restart first.
  void entrust_to_sentinel(int heir);
  [[nodiscard]] std::optional<Millis> sentinel_took() const { return sentinel_took_; }

 private:
  struct Deposed {};
  // Takes over the master of `node`, with its connections and its replicas.
  Node(Deposed /*tag*/, Node& node);

  void sweep();
  void attach_replicas();
  void retire_replicas();
  void gain_replicas(std::size_t count);
  void await_departures();
  std::unique_ptr<Server> take_heir(int replica);
  void await_sentinel(int heir);
  void crown(std::unique_ptr<Server> successor, bool keeps_journal);
  void set_journal(bool on);

  Program program_;
  std::unique_ptr<Server> master_;
  std::unique_ptr<Clients> clients_;
  std::vector<std::unique_ptr<Replica>> replicas_;   // none, or all
  std::map<int, std::unique_ptr<Server>> stranded_;  // replicas that were lagging when their master restarted
  std::vector<std::unique_ptr<Server>> spares_;
  std::unique_ptr<Sentinel> sentinel_;
  std::optional<Millis> sentinel_took_;
  std::size_t replica_count_ = 0;
  std::unique_ptr<Node> old_master_;
  std::optional<std::string> snapshot_;
  bool shows_uptime_ = false;
  bool takes_snapshots_ = false;
  bool clock_may_jump_ = false;
  bool persistent_ = false;  // by a journal
  bool journal_on_ = false;
  bool has_scripts_ = false;
  bool scripts_wait_ = false;             // one of them may call WAIT
  std::optional<std::uintmax_t> synced_;  // how much of its file a lagging disk has
  Instant at_{};
  Millis skew_{};
};

}  // namespace locklab::real
