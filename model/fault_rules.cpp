// What each fault does. World::enabled says when it may strike.
#include "model/transition.hpp"

namespace locklab {

// The lease is counted from the fault. Struck as the work begins, it allows every length past the lease.
void Transition::slow_work(ThreadId id) {
  --state_.faults_left;
  Thread& worker = thread(id);
  worker.wait = Wait::working_slowly;
  worker.due = time_.now() + scenario_.lease + Millis{1};
  tell<event::WorkSlowed>(id);
}

// Its calls that have not run are lost with it. For one to run, the crash strikes a moment later.
void Transition::crash(ClientId client) {
  --state_.faults_left;
  process(client) = {};
  tell<event::Crashed>(client);
}

void Transition::pause(ClientId client) {
  --state_.faults_left;
  process(client).paused = true;
  for (Thread& held : process(client).threads) {
    if (timing_of(held, true) == Timing::none) held.due = {};
  }
  tell<event::Paused>(client);
}

void Transition::unpause(ClientId client) {
  process(client).paused = false;
  for (Thread& held : process(client).threads) {
    if (held.wait == Wait::sending || held.wait == Wait::receiving)
      held.due = time_.now() + scenario_.latency;
    if ((held.wait == Wait::sleeping || held.wait == Wait::working) && time_.passed(held.due))
      held.due = time_.now();
  }
  tell<event::Resumed>(client);
}

// However many of its replicas fall behind, a failover is one fault.
void Transition::lag(NodeId node, int replica) {
  if (state_.nodes[index(node)].lagging.empty()) --state_.faults_left;
  state_.nodes[index(node)].lag(replica);
  tell<event::ReplicaLagged>(node, replica);
}

void Transition::promote(NodeId node, int replica) {
  state_.nodes[index(node)].promote(replica);
  tell<event::Promoted>(node, replica);
  tell_changes();
  drop_connections(node);
}

void Transition::restart(NodeId node) {
  --state_.faults_left;
  state_.nodes[index(node)].restart();
  tell<event::Restarted>(node);
  tell_changes();
  drop_connections(node);
}

void Transition::jump_client_clock(ClientId client, Millis amount) {
  --state_.faults_left;
  process(client).skew += amount;
  tell<event::ClientClockJumped>(client, amount);
}

void Transition::jump_server_clock(NodeId node, Millis amount) {
  --state_.faults_left;
  state_.nodes[index(node)].jump_clock(amount);
  tell<event::ServerClockJumped>(node, amount);
  if (narrator_ != nullptr) narrator_->tell_clock_jump(node, amount);
  tell_changes();
}

}  // namespace locklab
