#include "real/redis/node.hpp"

#include <algorithm>

#include "model/redis/commands.hpp"

namespace locklab::real {

Node::Node(const Program& program) : program_(program), master_(std::make_unique<Server>(program)) {}

void Node::reset(int replicas) {
  sessions_.clear();
  replica_count_ = static_cast<std::size_t>(replicas);
  if (replicas_.size() != replica_count_) retire_replicas();
  for (const auto& replica : replicas_) replica->resume();
  skew_ = {};
  move_to(Instant{});
  master_->order({"FLUSHALL"});
}

// A replica's clock does not matter until it is promoted: it expires a key only when its master says so.
void Node::move_to(Instant at) {
  at_ = at;
  master_->set_clock(wall_reading(at_, skew_));
}

void Node::jump_clock(Millis amount) {
  skew_ += amount;
  move_to(at_);
}

Node::Session& Node::session(ThreadId thread) {
  auto found = sessions_.find(thread);
  if (found == sessions_.end()) found = sessions_.emplace(thread, Session{master_->connect()}).first;
  return found->second;
}

std::optional<Reply> Node::call(ThreadId thread, const Words& command) {
  if (as_wait(command)) return wait(thread, command);
  return lagging() ? call_while_lagging(thread, command) : session(thread).connection.call(command);
}

// WAIT is documented to wait for its connection's own writes, but Redis 7.0 also waits for all that others
// wrote before the connection's last command, even a read. That shows only while a replica lags. Then each
// command takes a new connection, and the thread keeps the one on which the server made its last write.
Reply Node::call_while_lagging(ThreadId thread, const Words& command) {
  Connection connection = master_->connect();
  const std::int64_t offset = replication_offset(*master_);
  Reply reply = connection.call(command);
  if (replication_offset(*master_) != offset)
    sessions_.insert_or_assign(thread, Session{.connection = std::move(connection), .ahead = true});
  return reply;
}

std::optional<Reply> Node::wait(ThreadId thread, const Words& command) {
  attach_replicas();
  for (const auto& replica : replicas_) replica->catch_up();
  if (lagging() && !session(thread).ahead) disconnect(thread);  // an earlier WAIT counts as a read
  session(thread).connection.send(command);
  return held_reply(thread);
}

std::optional<Reply> Node::held_reply(ThreadId thread) {
  Connection& connection = session(thread).connection;
  master_->settle();
  return connection.answered() ? std::optional(connection.receive()) : std::nullopt;
}

void Node::disconnect(ThreadId thread) { sessions_.erase(thread); }

void Node::disconnect(ClientId client) {
  std::erase_if(sessions_, [&](const auto& entry) { return entry.first.client == client; });
}

bool Node::lagging() const {
  return std::ranges::any_of(replicas_, [](const auto& replica) { return replica->lagging(); });
}

void Node::lag(int replica) {
  attach_replicas();
  replicas_.at(replica)->lag();
}

void Node::promote(int replica) {
  lag(replica);
  sessions_.clear();
  std::unique_ptr<Server> successor = replicas_.at(replica)->detach();
  replicas_.erase(replicas_.begin() + replica);
  retire_replicas();
  spares_.push_back(std::exchange(master_, std::move(successor)));
  move_to(at_);
}

void Node::attach_replicas() {
  while (replicas_.size() < replica_count_) {
    if (spares_.empty()) spares_.push_back(std::make_unique<Server>(program_));
    replicas_.push_back(
        std::make_unique<Replica>(std::move(spares_.back()), *master_, std::ssize(replicas_)));
    spares_.pop_back();
    // One at a time: a master that is busy filling one replica leaves the next waiting for up to a second.
    replicas_.back()->catch_up();
  }
}

void Node::retire_replicas() {
  for (const auto& replica : replicas_) spares_.push_back(replica->detach());
  replicas_.clear();
}

}  // namespace locklab::real
