// Which choices are open in a world, and when.
#include <algorithm>

#include "model/world/world.hpp"

namespace locklab {
namespace {

// Built in place: to copy an Option just after it was made field by field stalls the processor.
[[gnu::always_inline]] inline Option& add(std::vector<Option>& options, Choice choice) {
  Option& option = options.emplace_back();
  option.choice = choice;
  return option;
}

Move move_after(Wait wait) {
  switch (wait) {
    case Wait::sending:
    case Wait::blocked:
      return Move::execute;
    case Wait::receiving:
      return Move::receive;
    case Wait::request_delayed:
    case Wait::reply_delayed:
    case Wait::lost:
      return Move::time_out;
    case Wait::sleeping:
    case Wait::dozing:
      return Move::wake;
    case Wait::working:
    case Wait::working_slowly:
      return Move::finish_work;
    case Wait::nothing:
    case Wait::sibling:
    case Wait::blocked_for_ever:
      break;
  }
  broken("only a wait with a time ends by a choice of its own");
}

// A rate error belongs to a machine, so it is there before the machine is used.
void list_drifts(Choice choice, Drift size, std::vector<Option>& options) {
  if (size == Drift{}) return;
  for (const int sign : {1, -1}) {
    choice.drift = static_cast<Drift>(sign * static_cast<int>(size));
    add(options, choice);
  }
}

}  // namespace

void World::enabled(std::vector<Option>& options) const {
  options.clear();
  if (state_.phase == Phase::served) return;
  for (std::size_t client = 0; client < state_.processes.size(); ++client) {
    for (std::size_t slot = 0; slot < state_.processes[client].threads.size(); ++slot) {
      list_thread({static_cast<ClientId>(client), static_cast<std::uint8_t>(slot)}, options);
    }
  }
  for (const ZooKeeperSession& session : state_.zookeeper.sessions) {
    if (session.expiry)
      options.push_back(
          {{Move::expire_session, {session.client}}, session.expiry->earliest, session.expiry->latest});
  }
  if (const auto& until = state_.newcomer.rivals_until) options.push_back({{Move::look}, until, until});
  if (state_.phase != Phase::fresh && state_.phase != Phase::open) return;
  for (int client = 0; client < scenario().clients; ++client)
    list_client_faults(static_cast<ClientId>(client), options);
  for (int node = 0; node < scenario().nodes; ++node) list_node_faults(static_cast<NodeId>(node), options);
  for (const RequestInFlight& request_in_flight : state_.in_flight)
    add(options, {.move = Move::deliver, .message = request_in_flight.message});
  if (scenario().properties.has(Property::invariant)) add(options, {Move::look});
  list_tests(options);
}

void World::list_tests(std::vector<Option>& options) const {
  const Properties asked = scenario().properties;
  if (state_.phase == Phase::fresh && asked.has(Property::no_progress)) add(options, {Move::take_turns});
  if (!asked.has(Property::stuck) || !state_.calm()) return;
  add(options, {Move::newcomer});
  // To lose a race with a rival is not to find the lock blocked.
  const auto is_racing = [](const Process& process) {
    return process.wants_lock() && std::ranges::any_of(process.threads, [](const Thread& thread) {
             return thread.wait == Wait::sending || thread.wait == Wait::receiving;
           });
  };
  if (state_.recovered_at && std::ranges::none_of(state_.processes, is_racing))
    add(options, {Move::recovery}).earliest = state_.recovered_at;
}

void World::list_thread(ThreadId id, std::vector<Option>& options) const {
  const Process& process = state_.processes[index(id.client)];
  const Thread& thread = process.threads[id.slot];
  if (!thread.alive()) {
    if (thread.rounds_left == 0 || process.paused || (state_.phase == Phase::turns && !state_.next_turn))
      return;
    if (state_.phase != Phase::aftermath || admits_newcomer())
      add(options, {Move::arrive, id}).latest = state_.next_turn;
    return;
  }
  // A delayed message may come at any time, until the option to time out must be taken.
  if (thread.wait == Wait::request_delayed) add(options, {Move::execute, id});
  if (thread.wait == Wait::reply_delayed && !process.paused) add(options, {Move::receive, id});
  const Timing timing = timing_of(thread, process.paused);
  if (timing == Timing::none || timing == Timing::compared) return;
  Option& option = add(options, {move_after(thread.wait), id});
  if (timing != Timing::deadline) option.earliest = thread.due;
  if (timing != Timing::not_before) option.latest = thread.due;
  if (state_.faults_left > 0 || process.cut_off != 0) list_thread_faults(id, options);
}

void World::list_thread_faults(ThreadId id, std::vector<Option>& options) const {
  const Process& process = state_.processes[index(id.client)];
  const Thread& thread = process.threads[id.slot];
  const auto offer = [&](Move move, bool open) {
    if (open) add(options, {move, id});
  };
  if (thread.wait == Wait::working) offer(Move::slow_work, may_strike(Fault::slow_work));
  if (thread.wait == Wait::working || thread.wait == Wait::working_slowly)
    offer(Move::raise, may_strike(Fault::exception));
  if (thread.wait != Wait::sending || thread.server == kShop || !process.reaches(thread.server)) return;
  offer(Move::lose_reply, may_strike(Fault::lost_reply));
  offer(Move::delay_request, may_strike(Fault::delay));
  offer(Move::delay_reply, may_strike(Fault::delay));
  offer(Move::cut_reply, may_cut_off(process));
}

void World::list_client_faults(ClientId client, std::vector<Option>& options) const {
  const Process& process = state_.processes[index(client)];
  const ThreadId id{client};
  if (process.paused) add(options, {Move::resume, id});
  if (may_cut_off(process)) list_partitions(client, options);
  if (state_.faults_left == 0 || process.finished()) return;
  // To crash or pause between requests is only to arrive late, or never, unless a session can expire.
  if (process.running() || state_.zookeeper.session_of(client) != nullptr) {
    if (may_strike(Fault::crash)) add(options, {Move::crash, id});
    if (may_strike(Fault::pause) && !process.paused) add(options, {Move::pause, id});
  }
  if (!may_strike(Fault::client_clock)) return;
  for (const Millis amount : scenario().jumps)
    add(options, {.move = Move::client_clock, .thread = id, .amount = amount});
  if (process.program.node == 0 && process.drift == Drift{})
    list_drifts({Move::client_drift, id}, scenario().drift, options);
}

void World::list_partitions(ClientId client, std::vector<Option>& options) const {
  const Process& process = state_.processes[index(client)];
  const auto offer = [&](NodeId server) {
    if (process.reaches(server)) add(options, {Move::partition, {client}, server});
  };
  if (process.cut_off != 0) add(options, {Move::heal, {client}});
  for (int node = 0; node < scenario().nodes && process.running(); ++node) offer(static_cast<NodeId>(node));
  if (state_.zookeeper.session_of(client) != nullptr ||
      std::ranges::count(process.threads, kZooKeeper, &Thread::server) > 0) {
    if (!process.finished()) offer(kZooKeeper);
  }
}

void World::list_node_faults(NodeId id, std::vector<Option>& options) const {
  const Node& node = state_.nodes[index(id)];
  if (node.back_at)
    return options.push_back({{.move = Move::recover, .node = id}, node.back_at, node.back_at});
  const bool failing_over = !node.lagging.empty();
  for (std::uint8_t replica = 0; replica < scenario().replicas; ++replica) {
    if (failing_over ? !node.lags(replica) : may_strike(Fault::failover)) {
      add(options, {.move = Move::lag, .node = id, .replica = replica});
    }
    if (failing_over) add(options, {.move = Move::promote, .node = id, .replica = replica});
  }
  if (node.disk) {
    options.push_back({{.move = Move::restart, .node = id}, std::nullopt, node.disk->restart_by});
  } else if (may_strike(Fault::restart)) {
    add(options, {.move = Move::restart, .node = id});
    if (scenario().persistence == Persistence::everysec) add(options, {.move = Move::lag_disk, .node = id});
  }
  if (may_strike(Fault::eviction) && node.has_ttl()) add(options, {.move = Move::evict, .node = id});
  if (!may_strike(Fault::server_clock)) return;
  for (const Millis amount : scenario().jumps)
    add(options, {.move = Move::server_clock, .node = id, .amount = amount});
  if (node.clock.drift == Drift{} && !node.has_ttl() && !failing_over && !node.disk && unvisited())
    list_drifts({.move = Move::server_drift, .node = id}, scenario().drift, options);
}

// However many servers it comes to hide, a partition is one fault.
bool World::may_cut_off(const Process& process) const {
  return process.cut_off != 0 || may_strike(Fault::partition);
}

// No request has arrived.
bool World::unvisited() const {
  return std::ranges::all_of(state_.processes, [](const Process& process) {
    return process.program.node == 0 && !process.finished();
  });
}

}  // namespace locklab
