// What the faults of a client do. World::enabled says when they may strike.
#include "model/world/transition.hpp"

namespace locklab {

// It takes longer than normal work can, by any amount.
void Transition::slow_work(ThreadId id) {
  --state_.faults_left;
  Thread& worker = thread(id);
  worker.wait = Wait::working_slowly;
  if (context_.approximation.slow_work_by_lease && time_.in_order(time_.now() + scenario_.lease, worker.due))
    worker.due = time_.now() + scenario_.lease;
  worker.due = worker.due + Millis{1};
  tell<event::WorkSlowed>(id);
}

void Transition::raise(ThreadId id) {
  --state_.faults_left;
  tell<event::WorkRaised>(id);
  resume(id, Reply::failure("work() raised an exception"));
}

// Its calls that have not run are lost with it, unless they are delayed. For one to run, the crash strikes a
// moment later.
void Transition::crash(ClientId client) {
  --state_.faults_left;
  const std::size_t slots = process(client).threads.size();
  for (std::size_t slot = 0; slot < slots; ++slot) abandon({client, static_cast<std::uint8_t>(slot)});
  tell<event::Crashed>(client);
  for (std::size_t slot = 0; slot < slots; ++slot)
    close_connections({client, static_cast<std::uint8_t>(slot)});
  std::erase_if(state_.blocked, [&](ThreadId id) { return id.client == client; });
  process(client).paused = true;  // to ZooKeeper, death is silence
  listen_for_heartbeats(client);
  const ZooKeeperSession* session = state_.zookeeper.session_of(client);
  const auto expiry = session != nullptr ? session->expiry : std::nullopt;
  process(client).cut_off = 0;
  retire(client);
  if (expiry) state_.zookeeper.sessions.push_back({.client = client, .expiry = expiry});
}

void Transition::pause(ClientId client) {
  --state_.faults_left;
  process(client).paused = true;
  for (Thread& held : process(client).threads) {
    if (timing_of(held, true) == Timing::none) held.due = {};
  }
  listen_for_heartbeats(client);
  tell<event::Paused>(client);
}

void Transition::unpause(ClientId client) {
  process(client).paused = false;
  for (Thread& held : process(client).threads) {
    const Timing timing = timing_of(held, false);
    if (timing_of(held, true) == Timing::none) {
      if (timing != Timing::none) held.due = time_.now() + scenario_.latency;
    } else if (timing != Timing::not_before && held.wait != Wait::blocked && time_.passed(held.due)) {
      held.due = time_.now();
    }
  }
  listen_for_heartbeats(client);
  tell<event::Resumed>(client);
}

void Transition::jump_client_clock(ClientId client, Millis amount) {
  --state_.faults_left;
  process(client).skew += amount;
  tell<event::ClientClockJumped>(client, amount);
}

void Transition::drift_client_clock(ClientId client, Drift drift) {
  --state_.faults_left;
  process(client).drift = drift;
  tell<event::ClientClockDrifted>(client, drift);
}

// A session lasts for a lease after its last heartbeat, and a client sends three in that time.
void Transition::listen_for_heartbeats(ClientId client) {
  ZooKeeperSession* session = state_.zookeeper.session_of(client);
  if (session == nullptr || session->expired) return;
  if (!process(client).paused && process(client).reaches(kZooKeeper)) {
    session->expiry.reset();
  } else if (!session->expiry) {
    const Moment latest = time_.now() + scenario_.lease;
    session->expiry = {latest - scenario_.lease / 3, latest};
  }
}

void Transition::expire_session(ClientId client) {
  state_.zookeeper.expire(client);
  if (process(client).finished()) state_.zookeeper.forget(client);
  tell<event::SessionExpired>(client);
  tell_changes();
}

}  // namespace locklab
