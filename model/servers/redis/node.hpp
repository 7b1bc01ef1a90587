// One Redis master with its replicas, which share its clock.
//
// A replica or a file that keeps up is not stored, since it equals the master. One that has fallen behind is
// the copy that it had then. A connection remembers only what WAIT and MULTI need.
#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "model/servers/redis/clock.hpp"
#include "model/servers/redis/keyspace.hpp"
#include "model/servers/redis/memory.hpp"
#include "model/spec/vocabulary.hpp"

namespace locklab {

struct Connection {
  bool wrote = false;
  bool lost = false;              // it took a write and has since been replaced
  bool severed = false;           // it was lost inside WATCH or MULTI, and its owner has yet to learn of it
  std::uint8_t unreplicated = 0;  // a bit for each replica that lacks one of its writes

  void lose() { *this = {.lost = wrote || lost, .severed = severed}; }
  [[nodiscard]] int acknowledgements(int replicas) const;
  bool operator==(const Connection&) const = default;
};

struct LaggingReplica {
  int replica = 0;
  Keyspace keys;
  bool operator==(const LaggingReplica&) const = default;
};

struct LaggingDisk {
  Keyspace keys;
  Moment restart_by;
  bool operator==(const LaggingDisk&) const = default;
};

struct Node {
  Keyspace keys;
  std::vector<LaggingReplica> lagging;  // sorted by replica
  std::optional<LaggingDisk> disk;
  std::optional<Moment> back_at;  // while it is down
  ServerClock clock;
  ServerMemory memory;

  [[nodiscard]] bool lags(int replica) const;
  [[nodiscard]] bool troubled() const { return !lagging.empty() || disk || back_at; }
  [[nodiscard]] bool has_ttl() const;
  void lag(int replica);
  void promote(int replica);
  void restart(Persistence persistence);
  void jump_clock(Millis amount, Timeline& time);
  void note_write(Connection& connection) const;

  template <class Visit>
  void each_keyspace(const Visit& visit) {
    visit(keys);
    for (LaggingReplica& behind : lagging) visit(behind.keys);
    if (disk) visit(disk->keys);
  }

  bool operator==(const Node&) const = default;
};

}  // namespace locklab
