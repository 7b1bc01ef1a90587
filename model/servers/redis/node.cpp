#include "model/servers/redis/node.hpp"

#include <algorithm>
#include <bit>

namespace locklab {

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
  disk.reset();
}

void Node::restart(Persistence persistence) {
  if (disk) keys = std::move(disk->keys);
  if (persistence == Persistence::none) keys = {};
  disk.reset();
}

void Node::jump_clock(Millis amount, Timeline& time) {
  clock.skew += amount;
  each_keyspace([&](Keyspace& space) {
    // Redis sweeps expired keys ten times a second, so a jump back revives none.
    std::erase_if(space.entries, [&](const Entry& entry) {
      return amount < Millis{0} && entry.expires && time.passed(*entry.expires);
    });
    for (Entry& entry : space.entries) {
      if (entry.expires) entry.expires = *entry.expires - real_time_for(amount, clock.drift);
    }
  });
}

bool Node::has_ttl() const {
  return std::ranges::any_of(keys.entries, [](const Entry& entry) { return entry.expires.has_value(); });
}

void Node::note_write(Connection& connection) const {
  connection.wrote = true;
  connection.lost = false;
  for (const LaggingReplica& behind : lagging)
    connection.unreplicated |= 1U << static_cast<unsigned>(behind.replica);
}

}  // namespace locklab
