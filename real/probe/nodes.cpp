#include "real/probe/nodes.hpp"

#include <algorithm>

#include "model/servers/redis/commands/arguments.hpp"
#include "real/probe/commands.hpp"
#include "real/probe/lock_keys.hpp"

namespace locklab::probe {
namespace {

class FaultFollower final : public EventSink {
 public:
  FaultFollower(real::Node& node, EventRecorder& recorder) : node_(node), recorder_(recorder) {}

  void tell(Event::What what) override {
    node_.undergo(what);
    recorder_.tell(std::move(what));
  }

 private:
  real::Node& node_;
  EventRecorder& recorder_;
};

}  // namespace

Nodes::Nodes(const Scenario& scenario, const std::optional<Words>& lock_keys, real::ServerPool& pool,
             EventRecorder& recorder)
    : scenario_(scenario), pool_(pool), recorder_(recorder), nodes_(scenario.nodes) {
  for (Probed& node : nodes_) {
    node.real = pool.take();
    node.real->reset(scenario);
    node.real->show_uptime();
    // The libraries of an earlier run may have loaded these in any way.
    for (const char* kind : {"SCRIPT", "FUNCTION"}) node.real->master().order({kind, "FLUSH"});
    watches_.emplace(static_cast<NodeId>(watches_.size()), KeyWatch(lock_keys));
  }
}

void Nodes::give_back() {
  for (Probed& node : nodes_) {
    if (!node.is_spoilt) pool_.give_back(std::move(node.real));
  }
  nodes_.clear();
}

real::Node& Nodes::real_node(NodeId master) {
  real::Node& node = *nodes_[index(node_of(master))].real;
  return is_old_master(master) ? *node.old_master() : node;
}

void Nodes::move_to(Instant at) {
  now_ = at;
  for (Probed& node : nodes_) node.real->move_to(at);
}

void Nodes::jump_clocks(Millis amount) {
  for (Probed& node : nodes_) node.real->jump_clock(amount);
}

void Nodes::settle() {
  for (const NodeId master : masters()) server(master).settle();
}

std::vector<NodeId> Nodes::masters() const {
  std::vector<NodeId> all;
  for (const auto& [master, watch] : watches_) all.push_back(master);
  return all;
}

// ---- Keys ----

void Nodes::expect(NodeId master, const Words& command) {
  if (command.size() == 2 && redis::spells(command[0], "SELECT"))
    watches_.at(master).include_database(command[1]);
  if (reconfigures(command)) nodes_[index(node_of(master))].is_spoilt = true;
  if (shows_replicas(command)) bring_replicas(master);
  real_node(master).expect(command);
}

KeyWatch::Change Nodes::look(NodeId master, std::optional<RequestId> writer) {
  KeyWatch& watch = watches_.at(master);
  KeyWatch::Change change = watch.look(server(master), now_, writer);
  recorder_.tell_changes(master, watch.keys());
  return change;
}

void Nodes::remove_keys(const Words& patterns) {
  constexpr const char* kRemove = "redis.call('SELECT', ARGV[1]) return redis.call('DEL', ARGV[2])";
  for (const auto& [master, watch] : watches_) {
    for (const Entry& entry : watch.keys().entries) {
      const KeyPlace place = place_of(entry.key);
      if (is_lock_key(patterns, entry.key))
        server(master).order({"EVAL", kRemove, "0", place.database, place.name});
    }
    look(master);
  }
}

std::vector<Entry> Nodes::live_keys() const {
  std::vector<Entry> live;
  for (const auto& [master, watch] : watches_) {
    std::ranges::copy_if(watch.keys().entries, std::back_inserter(live),
                         [&](const Entry& entry) { return is_live(entry, now_); });
  }
  return live;
}

bool Nodes::has_key_of(ClientId client, std::optional<std::uint32_t> lane) const {
  return std::ranges::any_of(watches_,
                             [&](const auto& it) { return it.second.has_key_of(client, lane, now_); });
}

Instant Nodes::next_expiry(NodeId master) const {
  Instant next = Instant::max();
  for (const Entry& entry : watches_.at(master).keys().entries) {
    if (entry.expires) next = std::min(next, KnownTimeline::instant(*entry.expires) + Millis{1});
  }
  return next;
}

// ---- Faults ----

// One replica lags at most.
bool Nodes::is_open(const Choice& choice) const {
  if (index(choice.node) >= nodes_.size()) return false;
  const Node& node = nodes_[index(choice.node)].modelled;
  if (form_of(choice.move).replica && choice.replica >= scenario_.replicas) return false;
  if (node.old_master) return choice.move == Move::demote;
  if (node.splitting) return choice.move == Move::split && node.lags(choice.replica);
  if (node.back_at) return false;
  const bool has_file =
      scenario_.persistence == Persistence::everysec || scenario_.persistence == Persistence::snapshot;
  if (choice.move == Move::lag_disk) return has_file && !node.disk;
  if (choice.move == Move::lag || choice.move == Move::cut_replica) return node.lagging.empty();
  return choice.move == Move::promote || choice.move == Move::restart;
}

Struck Nodes::take(const Choice& choice) {
  const NodeId id = choice.node;
  KnownTimeline time;
  time.move_to(now_);
  FaultFollower follower(real_node(id), recorder_);
  ServerContext context{scenario_, time, &follower, id};
  const Struck struck = nodes_[index(id)].modelled.take(choice, context).value_or(Struck{});
  if (choice.move == Move::restart) nodes_[index(id)].is_spoilt = true;
  if (choice.move == Move::split) watches_.emplace(old_master_of(id), watches_.at(id));
  if (struck.died || choice.move == Move::split) look(id);
  if (choice.move == Move::split) look(old_master_of(id));
  if (choice.move == Move::demote) {
    watches_.erase(old_master_of(id));
    recorder_.tell_changes(old_master_of(id), {});
  }
  return struck;
}

std::optional<Option> Nodes::timer() const {
  std::vector<Option> options;
  for (std::size_t place = 0; place < nodes_.size(); ++place)
    nodes_[place].modelled.list_faults(static_cast<NodeId>(place), {scenario_}, options);
  std::erase_if(options, [](const Option& it) { return !it.latest; });
  const auto next = std::ranges::min_element(
      options, {}, [](const Option& it) { return KnownTimeline::instant(it.latest.value_or(Moment{})); });
  return next == options.end() ? std::nullopt : std::optional(*next);
}

std::optional<Choice> Nodes::next_ending() const {
  for (std::size_t place = 0; place < nodes_.size(); ++place) {
    const Node& node = nodes_[place].modelled;
    const auto id = static_cast<NodeId>(place);
    if (node.old_master) return Choice{Move::demote, {}, id};
    if (node.lagging.empty() || node.back_at) continue;
    return Choice{node.splitting ? Move::split : Move::promote,
                  {},
                  id,
                  static_cast<std::uint8_t>(node.lagging.front().replica)};
  }
  return std::nullopt;
}

}  // namespace locklab::probe
