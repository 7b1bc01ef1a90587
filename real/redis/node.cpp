#include "real/redis/node.hpp"

#include <algorithm>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/commands.hpp"
#include "model/support/overloaded.hpp"
#include "real/redis/journal.hpp"
#include "real/replay/coverage.hpp"

namespace locklab::real {

Node::Node(const Program& program)
    : program_(program),
      master_(std::make_unique<Server>(program)),
      clients_(std::make_unique<Clients>(*master_)) {}

void Node::reset(const Scenario& scenario) {
  constexpr std::uintmax_t kLongJournal = 256
                                          << 10;  // it has the earlier runs too, which a restart must load
  clients_ = std::make_unique<Clients>(*master_);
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
  persistent_ = scenario.persistence != Persistence::none && scenario.faults.has(Fault::restart);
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
}

void Node::jump_clock(Millis amount) {
  // This does the work of active expiry, so that a jump back revives no key.
  if (amount < Millis{0}) master_->order({"SCAN", "0", "COUNT", "1000000"});
  skew_ += amount;
  move_to(at_);
}

void Node::expect(const Words& command) {
  has_scripts_ = has_scripts_ || redis::spells(command[0], "EVAL") || redis::spells(command[0], "SCRIPT");
  if (as_wait(command)) {
    attach_replicas();
    for (const auto& replica : replicas_) replica->catch_up();
  }
}

std::optional<Reply> Node::call(ThreadId thread, const Words& command) {
  expect(command);
  return clients_->call(thread, command, lagging());
}

bool Node::lagging() const {
  return std::ranges::any_of(replicas_, [](const auto& replica) { return replica->lagging(); });
}

void Node::undergo(const Event::What& what) {
  using namespace event;
  std::visit(Overloaded{
                 [&](const ReplicaLagged& it) { lag(it.replica); },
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

void Node::promote(int replica) {
  lag(replica);
  clients_.reset();
  if (sentinel_) return await_sentinel(replica);
  std::unique_ptr<Server> successor = replicas_.at(replica)->detach();
  replicas_.erase(replicas_.begin() + replica);
  if (stranded_.contains(replica)) successor.swap(stranded_.at(replica));
  stranded_.clear();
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

void Node::lag_disk() { synced_ = journal_size(*master_); }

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
  crown(persistent_ ? start_from_journal(program_, *master_, synced_) : std::make_unique<Server>(program_),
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
