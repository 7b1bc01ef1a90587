// One Redis master with its replicas, which share its clock.
//
// A replica that keeps up is not stored, since it equals the master. One that has fallen behind is the
// copy that it had then. A connection remembers only what WAIT needs.
#pragma once
#include <cstdint>
#include <vector>

#include "model/redis/keyspace.hpp"
#include "model/redis/memory.hpp"

namespace locklab {

struct Connection {
  bool wrote = false;
  bool lost = false;              // the server that took its last write has died
  std::uint8_t unreplicated = 0;  // a bit for each replica that lacks one of its writes

  void lose() { *this = {.lost = wrote || lost}; }
  [[nodiscard]] int acknowledgements(int replicas) const;
  bool operator==(const Connection&) const = default;
};

struct LaggingReplica {
  int replica = 0;
  Keyspace keys;
  bool operator==(const LaggingReplica&) const = default;
};

struct Node {
  Keyspace keys;
  std::vector<LaggingReplica> lagging;  // sorted by replica
  Millis skew{};                        // how far its wall clock has jumped ahead

  [[nodiscard]] bool lags(int replica) const;
  void lag(int replica);
  void promote(int replica);
  void restart();
  void jump_clock(Millis amount);
  void note_write(Connection& connection) const;

  ServerMemory memory;

  bool operator==(const Node&) const = default;
};

}  // namespace locklab
