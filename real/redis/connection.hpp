// One client connection to a server. Every wait has a deadline, past which the server is blamed.
//
// hiredis writes and reads the protocol. The socket is ours, because hiredis's own raises SIGPIPE, leaks
// into child processes, and cannot be asked whether a reply is there.
#pragma once
#include <memory>
#include <optional>
#include <span>

#include "real/redis/protocol.hpp"
#include "real/system/descriptor.hpp"

namespace locklab::real {

class Server;

class Connection {
 public:
  Connection(const Server& server, Descriptor socket);

  void send(std::span<const Words> commands);
  void send(const Words& command) { send({&command, 1}); }
  Reply receive();
  Reply call(const Words& command);

  // The next reply, if the server has begun to send one.
  std::optional<Reply> poll();

 private:
  std::optional<Reply> parsed();

  const Server* server_;
  Descriptor socket_;
  ReplyReader reader_;
};

}  // namespace locklab::real
