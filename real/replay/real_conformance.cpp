#include "real/replay/real_conformance.hpp"

#include <fmt/core.h>

#include <concepts>

#include "model/servers/redis/commands/commands.hpp"
#include "model/servers/redis/commands/table.hpp"
#include "model/support/overloaded.hpp"
#include "model/support/text.hpp"
#include "real/replay/coverage.hpp"
#include "real/replay/replies.hpp"

namespace locklab::real {
namespace {

constexpr const char* kNoReply = "no reply yet: the call blocks";

template <class Kind, class... Kinds>
concept OneOf = (std::same_as<Kind, Kinds> || ...);

// A call reaches its server when it is Answered or Blocked. A client that is paused or cut off, or that faces
// a node which is down, just sends nothing; a reply that is lost is read and thrown away.
template <class Kind>
concept UnseenByRedis =
    OneOf<Kind, event::Arrived, event::Spawned, event::Entered, event::Refused, event::Left, event::Slept,
          event::Woke, event::WorkBegan, event::WorkEnded, event::Logged, event::Sent, event::Answered,
          event::Received, event::ShopChanged, event::LockRowChanged, event::RolledBack, event::ZnodeChanged,
          event::WorkSlowed, event::WorkRaised, event::Paused, event::Resumed, event::Recovered,
          event::ClientClockJumped, event::ClientClockDrifted, event::ReplyLost, event::ReplyDelayed,
          event::RequestDelayed, event::RequestLost, event::Partitioned, event::Healed, event::Violated>;

ThreadId abandoned_connection(int message) { return {kNobody.client, static_cast<std::uint8_t>(message)}; }

// The client keeps the time of these waits, and gives this when it is up.
std::optional<Reply> reply_when_late(const Call& call) {
  if (call.service == Service::channel && call.words.size() > 3) return Reply{};
  if (call.service == Service::zookeeper && call.words.size() > 4) return Reply::integer(0);
  return std::nullopt;
}

// Where a server is free to answer otherwise than the model, in its wording or its order.
bool is_as_good(const Call& call, Reply modelled, Reply real) {
  if (call.service != Service::redis) {
    return modelled.kind == real.kind &&
           (real.kind == Reply::Kind::error || real.kind == Reply::Kind::failure);
  }
  const redis::Command* command = redis::find_command(call.words);
  if (command == nullptr || command->traits.ordered) return false;
  for (Reply* reply : {&modelled, &real}) std::ranges::sort(reply->items, {}, &Reply::bytes);
  return modelled == real;
}

std::string server_name(const Call& call) {
  if (call.service == Service::shop) return "the shop";
  return call.service == Service::zookeeper ? "ZooKeeper" : fmt::format("node {}", index(call.node) + 1);
}

void require_command(const Server& server, const Words& words) {
  const redis::Servers able = redis::servers_for(words);
  if ((able & server.kind()) != redis::Servers{}) return;
  throw InputError(fmt::format("{} {} cannot run {}, which needs {}: name such a server with --server",
                               server.name(), server.version(), excerpt(command_text(words)),
                               redis::servers_text(able)));
}

}  // namespace

RealConformance::RealConformance(std::shared_ptr<ServerPool> pool, Scenario scenario)
    : pool_(std::move(pool)), scenario_(std::move(scenario)) {}

void RealConformance::begin(int stock) {
  scenario_.stock = stock;
  nodes_.clear();
  zookeeper_.reset();
  znodes_unchecked_ = false;
  at_ = {};
  steps_ = 0;
  shop_.begin(scenario_);
  while (std::ssize(nodes_) < scenario_.nodes) {
    nodes_.push_back({.servers = pool_->take()});
    nodes_.back().servers->reset(scenario_);
  }
}

// `again`: the call has blocked. Redis may then be ahead of the events, which tell of one waiter at a time.
std::optional<Reply> RealConformance::ask(ThreadId thread, const Call& call, bool again) {
  if (!again) {
    check_servers();
    pool_->count({.commands = call.service == Service::shop ? 0U : 1U});
  }
  switch (call.service) {
    case Service::redis:
      nodes_.at(index(call.node)).unchecked = true;
      if (again) return clients_of(call.node).held_reply(thread);
      return nodes_.at(index(call.node)).servers->call(thread, call.words);
    case Service::channel:
      return clients_of(call.node).use_channel(thread.client, call.words);
    case Service::shop:
      shop_unchecked_ = true;
      return shop_.call(thread, call.words, at_);
    case Service::zookeeper:
      return zookeeper().call(thread, call.words);
  }
  broken("every service is real");
}

Reply RealConformance::answer(Instant at, const event::Answered& modelled) {
  move_to(at);
  const Call& call = modelled.call;
  const ThreadId connection = modelled.message ? abandoned_connection(*modelled.message) : modelled.thread;
  std::optional<Reply> real = ask(connection, call, modelled.was_blocked);
  heard_ = modelled.message ? std::nullopt : real;  // nobody hears the reply to an abandoned call
  if (modelled.message) {
    clients_of(call.node).disconnect(connection);
    // What it would have waited for is of use to nobody.
    if (!real || as_wait(call.words)) return modelled.reply;
  }
  if (!real) real = reply_when_late(call);
  if (real && agree(modelled.reply, *real)) return std::move(*real);
  if (real && is_as_good(call, modelled.reply, *real)) return modelled.reply;
  if (call.service == Service::redis)
    require_command(nodes_.at(index(call.node)).servers->master(), call.words);
  reject(modelled.thread, call, reply_text(modelled.reply), real ? reply_text(*real) : kNoReply);
}

void RealConformance::see(const Event& event) {
  move_to(event.at);
  act_on(event.what);
  shop_.see(event);
  if (zookeeper_) zookeeper_->see(event);
  if (is_step(event)) ++steps_;
}

void RealConformance::act_on(const Event::What& what) {
  using namespace event;
  const auto disconnect = [&](auto who) {
    for (const WatchedNode& node : nodes_) node.servers->clients().disconnect(who);
  };
  std::visit(
      Overloaded{
          [&](const Blocked& blocked) {
            if (const auto real = ask(blocked.thread, blocked.call, false))
              reject(blocked.thread, blocked.call, kNoReply, reply_text(*real));
          },
          [&]<OneOf<Failed, TimedOut> Loss>(const Loss& loss) {
            if (loss.call.service == Service::redis) clients_of(loss.call.node).disconnect(loss.thread);
          },
          [&](const Abandoned& late) {
            clients_of(late.node).rename(late.thread, abandoned_connection(late.message));
          },
          [&](const Unsubscribed& gone) {
            clients_of(gone.node).use_channel(
                gone.thread.client, {"unsubscribe", gone.channel, std::to_string(gone.thread.slot + 1)});
          },
          [&](const Ended& ended) { disconnect(ended.thread); },
          [&](const Crashed& crashed) { disconnect(crashed.client); },
          [&](const KeyChanged& change) { changing_keys(change.node).note(change); },
          [&](const KeyExpired& expiry) { changing_keys(expiry.node).note(expiry); },
          [&](const ReplicaLagged& lag) { acting_on(lag.node).lag(lag.replica); },
          [&](const Promoted& promotion) { acting_on(promotion.node).promote(promotion.replica); },
          [&](const DiskLagged& lag) { acting_on(lag.node).lag_disk(); },
          [&](const Restarted& restart) { acting_on(restart.node).restart(); },
          [&](const Evicted& eviction) { acting_on(eviction.node).master().order({"DEL", eviction.key}); },
          [&](const ServerClockJumped& jump) { acting_on(jump.node).jump_clock(jump.amount); },
          [&](const SessionExpired&) {
            check_servers();
            zookeeper();
          },
          [](const ServerClockDrifted&) { refuse_server_drift(); },
          [](const UnseenByRedis auto&) {},
      },
      what);
}

ZooKeeperTwin& RealConformance::zookeeper() {
  znodes_unchecked_ = true;
  return zookeeper_ ? *zookeeper_ : zookeeper_.emplace(pool_->zookeeper());
}

// The design's code ran on real replies, and the keys were as the model said, so `violated` stands as it is.
void RealConformance::end(Instant at, Properties /*violated*/) {
  move_to(at);
  for (WatchedNode& node : nodes_) node.unchecked = true;
  check_servers();
  for (WatchedNode& node : nodes_) pool_->give_back(std::move(node.servers));
  nodes_.clear();
  if (zookeeper_) zookeeper_->clear();
  zookeeper_.reset();
  pool_->offer_shop([this] { return shop_.file(); });
  pool_->count({.runs = 1});
}

void RealConformance::move_to(Instant at) {
  if (at == at_) return;
  check_servers();
  at_ = at;
  for (const WatchedNode& node : nodes_) node.servers->move_to(at);
}

ExpectedKeys& RealConformance::changing_keys(NodeId node) {
  WatchedNode& watched = nodes_.at(index(node));
  watched.unchecked = true;
  return watched.keys;
}

Node& RealConformance::acting_on(NodeId node) {
  check_servers();
  WatchedNode& watched = nodes_.at(index(node));
  watched.unchecked = true;
  return *watched.servers;
}

void RealConformance::check_servers() {
  for (std::size_t number = 0; number < nodes_.size(); ++number) {
    WatchedNode& node = nodes_[number];
    if (!std::exchange(node.unchecked, false)) continue;
    check(node.keys.compare(node.servers->master().control(), static_cast<NodeId>(number), at_));
  }
  if (std::exchange(shop_unchecked_, false)) check(shop_.compare(at_));
  if (std::exchange(znodes_unchecked_, false) && zookeeper_) check(zookeeper_->compare(at_));
}

void RealConformance::check(std::optional<Disagreement> found) {
  if (!found) return;
  found->step = steps_;
  reject(std::move(*found));
}

void RealConformance::reject(ThreadId thread, const Call& call, std::string modelled, std::string real) {
  const bool setup = thread.client == kSetupClient;
  const std::string sender = setup ? "setup()" : fmt::format("client {}", letter(thread.client));
  reject({.step = setup ? 0 : steps_ + 1,
          .at = at_,
          .subject = fmt::format("{} asks {}: {}", sender, server_name(call), command_text(call.words)),
          .modelled = std::move(modelled),
          .real = std::move(real)});
}

void RealConformance::reject(Disagreement found) {
  pool_->count({.runs = 1, .mismatches = 1});
  throw Mismatch(std::move(found));
}

}  // namespace locklab::real
