// A server that replicates a master through a relay, which can hold the stream back.
#pragma once
#include <cstdint>
#include <memory>

#include "real/redis/server.hpp"
#include "real/system/relay.hpp"

namespace locklab::real {

// How many bytes of writes a master has made for its replicas.
std::int64_t replication_offset(Server& master);

class Replica {
 public:
  // Whatever `server` held gives way to the master's data. The master lists it under `announced_port`,
  // which only a Sentinel would dial.
  Replica(std::unique_ptr<Server> server, Server& master, int announced_port);

  // Returns once it has every write so far, and the master knows that. A lagging replica stays as it is.
  void catch_up();

  // It has every write so far, and gets no more until resume().
  void lag();
  void resume() { relay_.release(); }
  [[nodiscard]] bool lagging() const { return relay_.held(); }

  // Ends this object's use: the server is a master from now on, with the writes that have reached it.
  std::unique_ptr<Server> detach();

 private:
  bool acknowledged(std::int64_t offset);

  Relay relay_;
  std::unique_ptr<Server> server_;  // ends before the relay, so that it never dials a port that is not ours
  Server& master_;
  std::string name_;
};

}  // namespace locklab::real
