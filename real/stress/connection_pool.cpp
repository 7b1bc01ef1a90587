#include "real/stress/connection_pool.hpp"

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/commands.hpp"
#include "real/stress/message.hpp"

namespace locklab::real::stress {

AsyncConnection::AsyncConnection(const std::string& address)
    : socket_(connect_to(address, kServerTimeout).value_or(Descriptor())) {}

bool AsyncConnection::send(const Words& command) {
  if (!closed() && !send_all(socket_, encode(command))) socket_ = Descriptor();
  return !closed();
}

void AsyncConnection::read() {
  const std::string bytes = receive_some(socket_);
  reader_.feed(bytes);
  while (std::optional<Reply> reply = reader_.next()) inbox_.push_back(std::move(*reply));
  if (bytes.empty() || !reader_.error().empty()) socket_ = Descriptor();
}

std::optional<Reply> AsyncConnection::take() {
  if (inbox_.empty()) return std::nullopt;
  Reply reply = std::move(inbox_.front());
  inbox_.pop_front();
  return reply;
}

std::shared_ptr<AsyncConnection> ConnectionPool::send(int slot, const Call& call, bool continues) {
  Own& own = own_[{slot, call.node}];
  if (!own.connection || !own.connection->send(call.words)) {
    if (std::exchange(own, {}).in_session || continues) return std::make_shared<AsyncConnection>();
    own.connection = std::make_shared<AsyncConnection>(addresses_.at(call.node));
    own.connection->send(call.words);
  }
  if (redis::spells(call.words[0], "WATCH") || redis::spells(call.words[0], "MULTI")) own.in_session = true;
  return own.connection;
}

std::shared_ptr<AsyncConnection> ConnectionPool::listen(NodeId node, const redis::ChannelCall& call) {
  const std::string channel(call.channel);
  std::shared_ptr<AsyncConnection>& connection = subscriptions_[{node, channel, call.subscriber}];
  if (!connection || connection->closed() || call.verb == redis::ChannelCall::Verb::subscribe) {
    connection = std::make_shared<AsyncConnection>(addresses_.at(node));
    connection->send({"SUBSCRIBE", channel});
  }
  return connection;
}

void ConnectionPool::unsubscribe(NodeId node, const redis::ChannelCall& call) {
  subscriptions_.erase({node, std::string(call.channel), call.subscriber});
}

void ConnectionPool::end_thread(int slot, bool keep) {
  for (const auto& [node, address] : addresses_) {
    const auto found = own_.find({slot, node});
    if (found == own_.end()) continue;
    Own& own = found->second;
    own = {.connection = keep && !own.in_session ? own.connection : nullptr};
  }
}

}  // namespace locklab::real::stress
