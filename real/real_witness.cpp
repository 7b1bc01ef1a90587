#include "real/real_witness.hpp"

#include <fmt/core.h>

#include <concepts>

#include "model/overloaded.hpp"
#include "real/coverage.hpp"
#include "real/replies.hpp"

namespace locklab::real {
namespace {

constexpr const char* kNoReply = "no reply yet: the call blocks";

template <class Kind, class... Kinds>
concept OneOf = (std::same_as<Kind, Kinds> || ...);

// A command reaches its server when it is Answered or Blocked, and a paused client just sends nothing.
template <class Kind>
concept UnseenByServers =
    OneOf<Kind, event::Arrived, event::Spawned, event::Entered, event::Refused, event::Left, event::Slept,
          event::Woke, event::WorkBegan, event::WorkEnded, event::Logged, event::Answered, event::Received,
          event::ShopChanged, event::WorkSlowed, event::Paused, event::Resumed, event::ClientClockJumped,
          event::LockRowChanged, event::RolledBack, event::Violated>;

template <class Kind>
concept NotReplayed =
    OneOf<Kind, event::Restarted, event::DiskLagged, event::Recovered, event::Evicted, event::WorkRaised,
          event::TimedOut, event::Abandoned, event::ReplyLost, event::ReplyDelayed, event::RequestDelayed,
          event::RequestLost, event::Partitioned, event::Healed, event::ClientClockDrifted,
          event::ServerClockDrifted, event::ZnodeChanged, event::SessionExpired>;

}  // namespace

RealWitness::RealWitness(std::shared_ptr<NodePool> pool, const Scenario& scenario)
    : pool_(std::move(pool)), scenario_(scenario) {}

void RealWitness::begin() {
  nodes_.clear();
  at_ = {};
  steps_ = 0;
  while (std::ssize(nodes_) < scenario_.nodes) {
    nodes_.push_back({.servers = pool_->take()});
    nodes_.back().servers->reset(scenario_.replicas);
  }
}

Reply RealWitness::answer(Instant at, const event::Answered& modelled) {
  if (modelled.call.service == Service::shop) return modelled.reply;
  move_to(at);
  Node& node = acting_on(modelled.call.node);
  if (!modelled.was_blocked) pool_->count({.commands = 1});
  std::optional<Reply> real = modelled.was_blocked ? node.held_reply(modelled.thread)
                                                   : node.call(modelled.thread, modelled.call.words);
  if (!real || !agree(modelled.reply, *real))
    reject(modelled.thread, modelled.call, reply_text(modelled.reply), real ? reply_text(*real) : kNoReply);
  return std::move(*real);
}

void RealWitness::block(const event::Blocked& blocked) {
  if (blocked.call.service == Service::shop) return;
  Node& node = acting_on(blocked.call.node);
  pool_->count({.commands = 1});
  if (const auto real = node.call(blocked.thread, blocked.call.words))
    reject(blocked.thread, blocked.call, kNoReply, reply_text(*real));
}

void RealWitness::see(const Event& event) {
  move_to(event.at);
  act_on(event.what);
  if (is_step(event)) ++steps_;
}

void RealWitness::act_on(const Event::What& what) {
  using namespace event;
  const auto disconnect = [&](auto who) {
    for (const WatchedNode& node : nodes_) node.servers->disconnect(who);
  };
  std::visit(Overloaded{
                 [](const Sent& sent) { require_real_replay(sent.call); },
                 [&](const Blocked& blocked) { block(blocked); },
                 [&](const Failed& failed) {
                   nodes_.at(index(failed.call.node)).servers->disconnect(failed.thread);
                 },
                 [&](const Ended& ended) { disconnect(ended.thread); },
                 [&](const Crashed& crashed) { disconnect(crashed.client); },
                 [&](const KeyChanged& change) { changing_keys(change.node).note(change); },
                 [&](const KeyExpired& expiry) { changing_keys(expiry.node).note(expiry); },
                 [&](const ReplicaLagged& lag) { acting_on(lag.node).lag(lag.replica); },
                 [&](const Promoted& promotion) { acting_on(promotion.node).promote(promotion.replica); },
                 [&](const ServerClockJumped& jump) { acting_on(jump.node).jump_clock(jump.amount); },
                 [&](const NotReplayed auto&) { refuse_real_replay({at_, what}); },
                 [](const UnseenByServers auto&) {},
             },
             what);
}

// The design's code ran on real replies, and the keys were as the model said, so `violated` stands as it is.
void RealWitness::end(Instant at, Properties /*violated*/) {
  move_to(at);
  for (WatchedNode& node : nodes_) node.unchecked = true;
  check_keys();
  for (WatchedNode& node : nodes_) pool_->give_back(std::move(node.servers));
  nodes_.clear();
  pool_->count({.runs = 1});
}

void RealWitness::move_to(Instant at) {
  if (at == at_) return;
  check_keys();
  at_ = at;
  for (const WatchedNode& node : nodes_) node.servers->move_to(at);
}

ExpectedKeys& RealWitness::changing_keys(NodeId node) {
  WatchedNode& watched = nodes_.at(index(node));
  watched.unchecked = true;
  return watched.keys;
}

Node& RealWitness::acting_on(NodeId node) {
  check_keys();
  WatchedNode& watched = nodes_.at(index(node));
  watched.unchecked = true;
  return *watched.servers;
}

void RealWitness::check_keys() {
  for (std::size_t number = 0; number < nodes_.size(); ++number) {
    WatchedNode& node = nodes_[number];
    if (!std::exchange(node.unchecked, false)) continue;
    if (auto found = node.keys.compare(node.servers->master().control(), static_cast<NodeId>(number), at_)) {
      found->step = steps_;
      reject(std::move(*found));
    }
  }
}

void RealWitness::reject(ThreadId thread, const Call& call, std::string modelled, std::string real) {
  const bool setup = thread.client == kSetupClient;
  const std::string sender = setup ? "setup()" : fmt::format("client {}", letter(thread.client));
  reject(
      {.step = setup ? 0 : steps_ + 1,
       .at = at_,
       .subject = fmt::format("{} asks node {}: {}", sender, index(call.node) + 1, command_text(call.words)),
       .modelled = std::move(modelled),
       .real = std::move(real)});
}

void RealWitness::reject(Disagreement found) {
  pool_->count({.runs = 1, .mismatches = 1});
  throw Mismatch(std::move(found));
}

}  // namespace locklab::real
