// A client's connections to Redis: one to each node for each thread, and one for each subscription.
//
// None waits for a reply, and a server that dies is no error here. The next command
// reconnects without a word, unless it is inside a pipeline or a transaction.
#pragma once
#include <deque>
#include <map>
#include <memory>
#include <tuple>

#include "model/servers/redis/calls.hpp"
#include "real/redis/protocol.hpp"
#include "real/system/descriptor.hpp"

namespace locklab::real::stress {

class AsyncConnection {
 public:
  AsyncConnection() = default;  // closed
  explicit AsyncConnection(const std::string& address);

  bool send(const Words& command);
  // Call it when the socket is readable.
  void read();
  std::optional<Reply> take();

  [[nodiscard]] int socket() const { return socket_.number(); }
  [[nodiscard]] bool closed() const { return socket() < 0; }
  [[nodiscard]] bool has_news() const { return closed() || !inbox_.empty(); }

 private:
  Descriptor socket_;
  ReplyReader reader_;
  std::deque<Reply> inbox_;
};

class ConnectionPool {
 public:
  void locate(NodeId node, std::string address) { addresses_[node] = std::move(address); }

  // Each gives the connection on which the reply or the message will come.
  std::shared_ptr<AsyncConnection> send(int slot, const Call& call, bool continues);
  std::shared_ptr<AsyncConnection> listen(NodeId node, const redis::ChannelCall& call);

  void unsubscribe(NodeId node, const redis::ChannelCall& call);
  // With `keep`, its connections may serve the next thread in the slot.
  void end_thread(int slot, bool keep);

 private:
  struct Own {
    std::shared_ptr<AsyncConnection> connection;
    bool in_session = false;  // it has seen WATCH or MULTI
  };

  std::map<NodeId, std::string> addresses_;
  std::map<std::pair<int, NodeId>, Own> own_;
  // By node, channel and subscriber.
  std::map<std::tuple<NodeId, std::string, int>, std::shared_ptr<AsyncConnection>> subscriptions_;
};

}  // namespace locklab::real::stress
