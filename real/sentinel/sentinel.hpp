// A real Sentinel that watches one master. Sentinel speaks only TCP, so it gives the servers loopback ports.
#pragma once
#include <cstdint>
#include <deque>
#include <memory>

#include "real/redis/server.hpp"
#include "real/system/port.hpp"

namespace locklab::real {

class Sentinel {
 public:
  Sentinel(Program program, Server& master);

  // For a server that is about to replicate the master. Gives the port that it must announce. Only the heir
  // may be promoted, and it must outlive this object.
  std::uint16_t admit(Server& replica, bool heir);
  // Returns once Sentinel knows every replica.
  void start();

  // Kills the master, and returns once Sentinel has promoted the heir, with the time that took. Sentinel then
  // ends. It has closed the connections to every replica, and only the heir's are opened again.
  Millis replace(std::unique_ptr<Server> master);

 private:
  std::uint16_t open_port(Server& server);
  std::uint16_t master_port();
  bool knows_replicas();

  Program program_;
  std::deque<ReservedPort> ports_;  // they outlast the process, so that it never dials a stranger
  Server* heir_ = nullptr;
  std::uint16_t heir_port_ = 0;
  std::unique_ptr<Server> process_;
};

}  // namespace locklab::real
