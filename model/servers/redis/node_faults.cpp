// When the faults of a Redis node may strike, and what they do.
#include "model/servers/redis/commands/commands.hpp"
#include "model/servers/redis/node.hpp"

namespace locklab {
namespace {

bool has_ttl(const Keyspace& keys) {
  return std::ranges::any_of(keys.entries, [](const Entry& entry) { return entry.expires.has_value(); });
}

// If every key that has a TTL turns out to have expired, nothing happens.
Struck evict_some_key(Node& node, ServerContext& context) {
  Words candidates;
  for (const Entry& entry : node.keys.entries) {
    if (entry.expires && !context.time.passed(*entry.expires)) candidates.push_back(entry.key);
  }
  if (candidates.empty()) return {};
  const std::string& key =
      candidates[candidates.size() == 1 ? 0 : context.time.draw(0, std::ssize(candidates) - 1)];
  evict(node.keys, node.memory, key);
  node.replicate();
  context.tell<event::Evicted>(context.id, key);
  return {.new_fault = true};
}

// Replicas are alike, so they are cut off in order. Only a WAIT can tell whether more than one is.
void list_splits(const Node& node, NodeId id, const FaultScope& scope, std::vector<Option>& options) {
  const auto cut = static_cast<std::uint8_t>(node.lagging.size());
  const bool may_cut =
      node.splitting ? scope.counts_replicas : scope.may_begin.has(Fault::split_brain) && !node.is_troubled();
  if (may_cut && cut < scope.scenario.replicas)
    offer(options, {.move = Move::cut_replica, .node = id, .replica = cut});
  for (std::uint8_t replica = 0; node.splitting && replica < cut; ++replica)
    offer(options, {.move = Move::split, .node = id, .replica = replica});
}

void list_deaths(const Node& node, NodeId id, const FaultScope& scope, std::vector<Option>& options) {
  const Scenario& scenario = scope.scenario;
  const bool failing_over = !node.lagging.empty();
  for (std::uint8_t replica = 0; !node.splitting && replica < scenario.replicas; ++replica) {
    if (failing_over ? !node.lags(replica) : scope.may_begin.has(Fault::failover))
      offer(options, {.move = Move::lag, .node = id, .replica = replica});
    if (failing_over) offer(options, {.move = Move::promote, .node = id, .replica = replica});
  }
  if (node.disk) {
    offer(options, {.move = Move::restart, .node = id}).latest = node.disk->restart_by;
  } else if (scope.may_begin.has(Fault::restart)) {
    offer(options, {.move = Move::restart, .node = id});
    if (scenario.persistence == Persistence::everysec || scenario.persistence == Persistence::snapshot)
      offer(options, {.move = Move::lag_disk, .node = id});
  }
}

}  // namespace

void Node::list_faults(NodeId id, const FaultScope& scope, std::vector<Option>& options) const {
  if (back_at) return options.push_back({{.move = Move::recover, .node = id}, back_at, back_at});
  const Scenario& scenario = scope.scenario;
  if (old_master) {
    offer(options, {.move = Move::demote, .node = id}).latest = old_master->demoted_by;
    if (old_master->replicas > 0 && scope.counts_replicas)
      offer(options, {.move = Move::repoint, .node = id});
  } else {
    list_deaths(*this, id, scope, options);
    list_splits(*this, id, scope, options);
  }
  if (scope.may_begin.has(Fault::eviction) && has_ttl(keys))
    offer(options, {.move = Move::evict, .node = id});
  if (!scope.may_begin.has(Fault::server_clock)) return;
  for (const Millis amount : scenario.jumps)
    offer(options, {.move = Move::server_clock, .node = id, .amount = amount});
  // A rate error belongs to a machine, so it is there before the machine is used.
  if (clock.drift == Drift{} && !has_ttl(keys) && !is_troubled() && scope.unvisited)
    offer_drifts(options, {.move = Move::server_drift, .node = id}, scenario.drift);
}

std::optional<Struck> Node::take(const Choice& choice, ServerContext& context) {
  const NodeId id = context.id;
  if (!form_of(choice.move).node || choice.node != id) return std::nullopt;
  // A copy lacks the keys that have expired, which shows only if the clock can jump back.
  const bool copies =
      choice.move == Move::lag || choice.move == Move::cut_replica || choice.move == Move::lag_disk;
  if (copies && context.scenario.faults.has(Fault::server_clock)) sweep(context.time);
  Struck struck{.new_fault = true};
  switch (choice.move) {
    case Move::cut_replica:
      splitting = true;
      [[fallthrough]];
    case Move::lag:
      struck.new_fault = lagging.empty();  // however many replicas fall behind, it is one fault
      lag(choice.replica);
      context.tell<event::ReplicaLagged>(id, int{choice.replica}, splitting);
      return struck;
    case Move::promote:
      promote(choice.replica);
      context.tell<event::Promoted>(id, int{choice.replica});
      return Struck{.died = true};
    case Move::lag_disk:
      lag_disk(context.scenario, context.time.now());
      context.tell<event::DiskLagged>(id);
      return struck;
    case Move::restart:
      struck = {.new_fault = !disk, .died = true};
      restart(context.scenario, context.time.now());
      context.tell<event::Restarted>(id);
      return struck;
    case Move::recover:
      back_at.reset();
      context.tell<event::Recovered>(id);
      return Struck{};
    case Move::server_clock:
      jump_clock(choice.amount, context.time);
      struck.clock_gained = real_time_for(choice.amount, clock.drift);
      context.tell<event::ServerClockJumped>(id, choice.amount);
      return struck;
    case Move::server_drift:
      clock.drift = choice.drift;
      context.tell<event::ServerClockDrifted>(id, choice.drift);
      return struck;
    case Move::evict:
      return evict_some_key(*this, context);
    case Move::split:
      split(choice.replica, context.scenario);
      if (const std::optional<Millis> length = context.scenario.fault_length; length && old_master)
        old_master->demoted_by = context.time.now() + *length;
      context.tell<event::Split>(id, int{choice.replica});
      return Struck{};
    case Move::repoint:
      if (old_master) --old_master->replicas;
      context.tell<event::Repointed>(id);
      return Struck{};
    case Move::demote:
      lose_sessions(std::exchange(old_master, std::nullopt).value_or(OldMaster{}).memory);
      context.tell<event::Demoted>(id);
      return Struck{.broke_connections = true};
    default:
      return std::nullopt;
  }
}

bool Node::lags(int replica) const {
  return std::ranges::count(lagging, replica, &LaggingReplica::replica) > 0;
}

void Node::lag(int replica) {
  lagging.insert(std::ranges::lower_bound(lagging, replica, {}, &LaggingReplica::replica), {replica, keys});
}

void Node::replicate() {
  for (LaggingReplica& behind : lagging) behind.has_missed = true;
}

// The heir has a snapshot of its own, which may be as old.
void Node::take_keys_of(int replica) {
  const auto behind = std::ranges::find(lagging, replica, &LaggingReplica::replica);
  if (behind != lagging.end()) keys = std::move(behind->keys);
  lagging.clear();
  if (disk && disk->restart_by) disk.reset();
}

void Node::promote(int replica) {
  take_keys_of(replica);
  lose_sessions(std::exchange(memory, {}));
}

// The others that were cut off follow the heir, so each replica has all that its master has.
void Node::split(int replica, const Scenario& scenario) {
  old_master = {keys, std::exchange(memory, {}), scenario.replicas - static_cast<int>(lagging.size())};
  splitting = false;
  take_keys_of(replica);
  connections.change_all([](Connection& it) { it.lack_own = it.lack_any = it.lack_awaited = 0; });
}

void Node::lag_disk(const Scenario& scenario, Moment now) {
  constexpr Millis kUnsynced{2'000};  // a write is put off while the last second's is being synced
  disk = {keys,
          scenario.persistence == Persistence::everysec ? std::optional(now + kUnsynced) : std::nullopt};
}

void Node::restart(const Scenario& scenario, Moment now) {
  if (disk) {
    keys = std::move(disk->keys);
  } else if (scenario.persistence == Persistence::none || scenario.persistence == Persistence::snapshot) {
    keys = {};
  }
  disk.reset();
  for (LaggingReplica& behind : lagging) behind.has_missed = false;
  if (scenario.downtime > Millis{0}) back_at = now + scenario.downtime;
  lose_sessions(std::exchange(memory, {}));
}

void Node::jump_clock(Millis amount, Timeline& time) {
  clock.skew += amount;
  if (amount < Millis{0}) sweep(time);
  each_keyspace([&](Keyspace& space) {
    for (Entry& entry : space.entries) {
      if (entry.expires) entry.expires = *entry.expires - real_time_for(amount, clock.drift);
    }
  });
}

}  // namespace locklab
