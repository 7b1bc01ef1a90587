#include "model/redis/node.hpp"

#include <algorithm>
#include <bit>

namespace locklab {
namespace {

void shorten_lives(Keyspace& keys, Millis amount) {
  for (Entry& entry : keys.entries) {
    if (entry.expires) entry.expires = *entry.expires - amount;
  }
}

}  // namespace

int Connection::acknowledgements(int replicas) const { return replicas - std::popcount(unreplicated); }

bool Node::lags(int replica) const {
  return std::ranges::find(lagging, replica, &LaggingReplica::replica) != lagging.end();
}

void Node::lag(int replica) {
  lagging.insert(std::ranges::lower_bound(lagging, replica, {}, &LaggingReplica::replica), {replica, keys});
}

void Node::promote(int replica) {
  const auto behind = std::ranges::find(lagging, replica, &LaggingReplica::replica);
  if (behind != lagging.end()) keys = std::move(behind->keys);
  lagging.clear();
}

void Node::restart() { keys = {}; }

void Node::jump_clock(Millis amount) {
  skew += amount;
  shorten_lives(keys, amount);
  for (LaggingReplica& behind : lagging) shorten_lives(behind.keys, amount);
}

void Node::note_write(Connection& connection) const {
  connection.wrote = true;
  connection.lost = false;
  for (const LaggingReplica& behind : lagging)
    connection.unreplicated |= 1U << static_cast<unsigned>(behind.replica);
}

}  // namespace locklab
