// One node of the model, made of real servers: a master, its replicas, and each thread's connection.
//
// Replicas that keep up hold just what the master holds, so they join only when a run first needs them, for
// a failover or a WAIT. A master that "dies" loses its connections and its place, and its process is kept
// to serve as a later replica.
#pragma once
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "model/ids.hpp"
#include "real/redis/replica.hpp"

namespace locklab::real {

class Node {
 public:
  explicit Node(const Program& program);

  // Begins a run: no keys, no connections, no lag, and the clock at the start.
  void reset(int replicas);
  Server& master() { return *master_; }

  void move_to(Instant at);
  void jump_clock(Millis amount);

  // The reply, or nothing if the server holds it back.
  std::optional<Reply> call(ThreadId thread, const Words& command);
  // The reply that was held back, if the server has given it by now.
  std::optional<Reply> held_reply(ThreadId thread);
  void disconnect(ThreadId thread);
  void disconnect(ClientId client);

  void lag(int replica);
  void promote(int replica);

 private:
  struct Session {
    Connection connection;
    bool ahead = false;  // it has written since a replica began to lag
  };

  Session& session(ThreadId thread);
  Reply call_while_lagging(ThreadId thread, const Words& command);
  std::optional<Reply> wait(ThreadId thread, const Words& command);
  [[nodiscard]] bool lagging() const;
  void attach_replicas();
  void retire_replicas();

  Program program_;
  std::unique_ptr<Server> master_;
  std::vector<std::unique_ptr<Replica>> replicas_;  // none, or all
  std::vector<std::unique_ptr<Server>> spares_;
  std::map<ThreadId, Session> sessions_;
  std::size_t replica_count_ = 0;
  Instant at_{};
  Millis skew_{};
};

}  // namespace locklab::real
