// The connections of a run's threads to one server.
#pragma once
#include <map>
#include <optional>
#include <tuple>

#include "model/servers/redis/calls.hpp"
#include "real/redis/server.hpp"

namespace locklab::real {

// Where a call gives no reply, the server holds it back.
class Clients {
 public:
  explicit Clients(Server& server) : server_(server) {}

  std::optional<Reply> call(ThreadId thread, const Words& command);
  std::optional<Reply> held_reply(ThreadId thread);
  std::optional<Reply> use_channel(ClientId client, const redis::ChannelCall& call);

  void rename(ThreadId thread, ThreadId name);
  void disconnect(ThreadId thread);
  void disconnect(ClientId client);

  [[nodiscard]] bool has_blocked_call() const;
  // Lets the server notice that its clock has moved, if a call is waiting for that.
  void wake_server();

 private:
  struct Client {
    Connection connection;
    bool blocked = false;
    bool queuing = false;
  };

  Client& client(ThreadId thread);

  Server& server_;
  std::map<ThreadId, Client> clients_;
  std::map<std::tuple<ClientId, std::string, int>, Connection> subscriptions_;  // by channel and thread
};

}  // namespace locklab::real
