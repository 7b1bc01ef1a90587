// What the faults of a Redis node do. World::enabled says when they may strike.
#include "model/world/transition.hpp"

namespace locklab {

// However many of its replicas fall behind, a failover is one fault.
void Transition::lag(NodeId id, int replica) {
  if (node(id).lagging.empty()) --state_.faults_left;
  node(id).lag(replica);
  tell<event::ReplicaLagged>(id, replica);
}

void Transition::promote(NodeId id, int replica) {
  node(id).promote(replica);
  tell<event::Promoted>(id, replica);
  tell_changes();
  drop_connections(id);
}

void Transition::lag_disk(NodeId id) {
  constexpr Millis kUnsynced{1'000};
  --state_.faults_left;
  node(id).disk = {node(id).keys, time_.now() + kUnsynced};
  tell<event::DiskLagged>(id);
}

void Transition::restart(NodeId id) {
  if (!node(id).disk) --state_.faults_left;
  node(id).restart(scenario_.persistence);
  if (scenario_.downtime > Millis{0}) node(id).back_at = time_.now() + scenario_.downtime;
  tell<event::Restarted>(id);
  tell_changes();
  drop_connections(id);
}

void Transition::recover(NodeId id) {
  node(id).back_at.reset();
  tell<event::Recovered>(id);
}

void Transition::jump_server_clock(NodeId id, Millis amount) {
  --state_.faults_left;
  node(id).jump_clock(amount, time_);
  const Millis gained = real_time_for(amount, node(id).clock.drift);
  each_thread([&](ThreadId blocked) {
    Thread& caller = thread(blocked);
    if (caller.server != id || !is_timed_by_redis(blocked) || has_given_up(blocked)) return;
    caller.due = time_.passed(caller.due - gained) ? time_.now() : caller.due - gained;
  });
  tell<event::ServerClockJumped>(id, amount);
  if (recorder_ != nullptr) recorder_->tell_clock_jump(id, gained);
  tell_changes();
}

void Transition::drift_server_clock(NodeId id, Drift drift) {
  --state_.faults_left;
  node(id).clock.drift = drift;
  tell<event::ServerClockDrifted>(id, drift);
}

// If every key that has a TTL turns out to have expired, nothing happens.
void Transition::evict(NodeId id) {
  Words candidates;
  for (const Entry& entry : node(id).keys.entries) {
    if (entry.expires && !time_.passed(*entry.expires)) candidates.push_back(entry.key);
  }
  if (candidates.empty()) return;
  --state_.faults_left;
  const std::string& key = candidates[candidates.size() == 1 ? 0 : time_.draw(0, std::ssize(candidates) - 1)];
  locklab::evict(node(id).keys, node(id).memory, key);
  tell<event::Evicted>(id, key);
  tell_changes();
}

}  // namespace locklab
