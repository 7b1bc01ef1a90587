#include "real/redis/node.hpp"

#include <algorithm>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/commands.hpp"
#include "model/support/overloaded.hpp"
#include "model/support/text.hpp"
#include "real/redis/journal.hpp"
#include "real/redis/snapshot.hpp"
#include "real/replay/coverage.hpp"

namespace locklab::real {

Node::Node(const Program& program)
    : program_(program),
      master_(std::make_unique<Server>(program)),
      clients_(std::make_unique<Clients>(*master_)) {}

Node::Node(Deposed /*tag*/, Node& node)
    : program_(node.program_),
      master_(std::move(node.master_)),
      clients_(std::move(node.clients_)),
      replicas_(std::exchange(node.replicas_, {})),
      replica_count_(replicas_.size()),
      has_scripts_(node.has_scripts_),
      at_(node.at_),
      skew_(node.skew_) {}

void Node::reset(const Scenario& scenario) {
  constexpr std::uintmax_t kLongJournal = 256
                                          << 10;  // it has the earlier runs too, which a restart must load
  clients_ = std::make_unique<Clients>(*master_);
  if (old_master_) demote();
  master_->settle();
  replica_count_ = static_cast<std::size_t>(scenario.replicas);
  if (replicas_.size() != replica_count_) retire_replicas();
  for (const auto& replica : replicas_) replica->resume();
  stranded_.clear();
  synced_.reset();
  skew_ = {};
  move_to(Instant{});
  master_->order({"FLUSHALL"});
  if (std::exchange(has_scripts_, false)) master_->order({"SCRIPT", "FLUSH"});
  snapshot_.reset();
  takes_snapshots_ = scenario.persistence == Persistence::snapshot;
  clock_may_jump_ = scenario.faults.has(Fault::server_clock);
  persistent_ =
      scenario.persistence != Persistence::none && !takes_snapshots_ && scenario.faults.has(Fault::restart);
  if (journal_on_ && journal_size(*master_) > kLongJournal) set_journal(false);
  set_journal(persistent_);
}

void Node::set_journal(bool on) {
  if (std::exchange(journal_on_, on) != on) keep_journal(*master_, on);
}

// A replica's clock does not matter until it is promoted: it expires a key only when its master says so.
void Node::move_to(Instant at) {
  at_ = at;
  master_->set_clock(wall_reading(at_, skew_));
  clients_->wake_server();
  if (old_master_) old_master_->move_to(at);
}

// This does the work of active expiry, where the model counts on that.
void Node::sweep() { master_->order({"SCAN", "0", "COUNT", "1000000"}); }

void Node::jump_clock(Millis amount) {
  if (amount < Millis{0}) sweep();
  if (old_master_) old_master_->jump_clock(amount);
  skew_ += amount;
  move_to(at_);
}

void Node::expect(const Words& command) {
  const bool is_script = redis::spells(command[0], "EVAL") || redis::spells(command[0], "SCRIPT");
  has_scripts_ = has_scripts_ || is_script;
  const auto names_wait = [](const std::string& word) {
    return folded(word).find("wait") != std::string::npos;
  };
  scripts_wait_ = has_scripts_ && (scripts_wait_ || (is_script && std::ranges::any_of(command, names_wait)));
  if (as_wait(command) || (scripts_wait_ && (is_script || redis::spells(command[0], "EVALSHA"))))
    bring_replicas();
}

void Node::bring_replicas() {
  attach_replicas();
  for (const auto& replica : replicas_) replica->catch_up();
}

std::optional<Reply> Node::call(ThreadId thread, const Words& command) {
  expect(command);
  return clients_->call(thread, command);
}

void Node::undergo(const Event::What& what) {
  using namespace event;
  std::visit(Overloaded{
                 [&](const ReplicaLagged& it) {
                   if (clock_may_jump_) sweep();
                   lag(it.replica);
                 },
                 [&](const Split& it) { split(it.replica); },
                 [&](const Repointed&) { repoint(); },
                 [&](const Demoted&) { demote(); },
                 [&](const Promoted& it) { promote(it.replica); },
                 [&](const DiskLagged&) { lag_disk(); },
                 [&](const Restarted&) { restart(); },
                 [&](const Evicted& it) { master().order({"DEL", it.key}); },
                 [&](const ServerClockJumped& it) { jump_clock(it.amount); },
                 [](const ServerClockDrifted&) { refuse_server_drift(); },
                 [](const auto&) {},
             },
             what);
}

void Node::lag(int replica) {
  attach_replicas();
  replicas_.at(replica)->lag();
}

std::unique_ptr<Server> Node::take_heir(int replica) {
  std::unique_ptr<Server> heir = replicas_.at(replica)->detach();
  replicas_.erase(replicas_.begin() + replica);
  if (stranded_.contains(replica)) heir.swap(stranded_.at(replica));
  stranded_.clear();
  return heir;
}

void Node::promote(int replica) {
  lag(replica);
  clients_.reset();
  if (sentinel_) return await_sentinel(replica);
  std::unique_ptr<Server> successor = take_heir(replica);
  retire_replicas();
  set_journal(false);
  if (has_scripts_) master_->order({"SCRIPT", "FLUSH"});
  spares_.push_back(std::move(master_));
  crown(std::move(successor), false);
}

void Node::entrust_to_sentinel(int heir) {
  retire_replicas();
  sentinel_took_.reset();
  sentinel_ = std::make_unique<Sentinel>(program_, *master_);
  while (replicas_.size() < replica_count_) {
    auto server = std::make_unique<Server>(program_);
    const int port = sentinel_->admit(*server, std::ssize(replicas_) == heir);
    replicas_.push_back(std::make_unique<Replica>(std::move(server), *master_, port));
    replicas_.back()->catch_up();
  }
  sentinel_->start();
}

void Node::await_sentinel(int heir) {
  sentinel_took_ = sentinel_->replace(std::move(master_));
  std::unique_ptr<Server> successor = replicas_.at(heir)->detach();
  replicas_.clear();
  sentinel_.reset();
  crown(std::move(successor), false);
}

void Node::split(int replica) {
  std::unique_ptr<Server> successor = take_heir(replica);
  std::size_t followers = 0;
  for (auto& other : std::exchange(replicas_, {})) {
    if (other->lagging()) {
      spares_.push_back(other->detach());
      ++followers;
    } else {
      replicas_.push_back(std::move(other));
    }
  }
  set_journal(false);
  await_departures();
  old_master_.reset(new Node(Deposed{}, *this));  // NOLINT(*-owning-memory): the constructor is private
  replica_count_ = followers;
  crown(std::move(successor), false);
}

void Node::repoint() {
  spares_.push_back(old_master_->replicas_.back()->detach());
  old_master_->replicas_.pop_back();
  --old_master_->replica_count_;
  old_master_->await_departures();
  gain_replicas(1);
}

void Node::await_departures() {
  master_->await("lose its replica", [this] {
    return master_->info("replication", "connected_slaves") == std::to_string(replicas_.size());
  });
}

// A WAIT that has blocked needs them at once.
void Node::gain_replicas(std::size_t count) {
  replica_count_ += count;
  if (clients_->has_blocked_call()) attach_replicas();
}

// Its process serves as a later replica.
void Node::demote() {
  const std::unique_ptr<Node> old = std::move(old_master_);
  old->clients_.reset();
  old->retire_replicas();
  if (old->has_scripts_) old->master_->order({"SCRIPT", "FLUSH"});
  std::ranges::move(old->spares_, std::back_inserter(spares_));
  spares_.push_back(std::move(old->master_));
  gain_replicas(old->replica_count_ + 1);
}

void Node::lag_disk() {
  if (clock_may_jump_) sweep();
  if (takes_snapshots_) {
    snapshot_ = take_snapshot(*master_);
  } else {
    synced_ = journal_size(*master_);
  }
}

// A lagging replica keeps what it has. The new process gets another in its place, which it cannot reach
// either.
void Node::restart() {
  clients_.reset();
  std::vector<int> behind;
  for (int number = 0; const auto& replica : std::exchange(replicas_, {})) {
    if (replica->lagging()) behind.push_back(number);
    if (replica->lagging() && !stranded_.contains(number)) {
      stranded_[number] = replica->detach();
    } else {
      spares_.push_back(replica->detach());
    }
    ++number;
  }
  // On a clock that is ahead, it would drop live keys as it loads them.
  const WallInstant now = std::chrono::floor<std::chrono::seconds>(master_->clock());
  const WallInstant start = shows_uptime_ ? now : std::min<WallInstant>(kWallStart, now);
  std::unique_ptr<Server> successor;
  if (persistent_) successor = start_from_journal(program_, *master_, synced_, start);
  if (const auto snapshot = std::exchange(snapshot_, std::nullopt))
    successor = start_from_snapshot(program_, *master_, *snapshot, start);
  crown(successor ? std::move(successor) : std::make_unique<Server>(program_, Launch{.clock = start}),
        persistent_);
  for (const int replica : behind) lag(replica);
}

void Node::crown(std::unique_ptr<Server> successor, bool keeps_journal) {
  master_ = std::move(successor);
  clients_ = std::make_unique<Clients>(*master_);
  journal_on_ = keeps_journal;
  has_scripts_ = false;
  synced_.reset();
  move_to(at_);
  set_journal(persistent_);
}

void Node::attach_replicas() {
  while (replicas_.size() < replica_count_) {
    if (spares_.empty()) spares_.push_back(std::make_unique<Server>(program_));
    replicas_.push_back(
        std::make_unique<Replica>(std::move(spares_.back()), *master_, std::ssize(replicas_) + 1));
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
