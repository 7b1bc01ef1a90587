#include "real/redis/twin.hpp"

#include "model/servers/redis/commands/commands.hpp"
#include "model/servers/redis/commands/table.hpp"
#include "model/servers/redis/versions.hpp"
#include "model/support/error.hpp"
#include "model/support/overloaded.hpp"
#include "model/support/text.hpp"
#include "real/replay/replies.hpp"

namespace locklab::err {

constexpr DiagnosticId<4> kServerLacksCommand{
    "{0} {1} cannot run {2}, which needs {3}: name such a server with --server",
    "{0} {1} 无法执行 {2}，它需要 {3}：请用 --server 指定这样的服务器"};

}  // namespace locklab::err

namespace locklab::real {

void RedisTwin::begin(const Scenario& scenario) {
  nodes_.clear();
  at_ = {};
  while (std::ssize(nodes_) < scenario.nodes) {
    nodes_.push_back({.servers = pool_.take()});
    nodes_.back().servers->reset(scenario);
  }
}

void RedisTwin::move_to(Instant at) {
  at_ = at;
  for (const WatchedNode& watched : nodes_) watched.servers->move_to(at);
}

// A call reaches its server when it is Answered or Blocked. A client that is paused or cut off, or that faces
// a node which is down, just sends nothing; a reply that is lost is read and thrown away.
void RedisTwin::see(const Event& event) {
  using namespace event;
  const auto disconnect = [&](auto who) {
    for (const WatchedNode& watched : nodes_) watched.servers->clients().disconnect(who);
  };
  const auto lose = [&](ThreadId thread, const Call& call) {
    if (call.service == Service::redis) node(call.node).clients().disconnect(thread);
  };
  std::visit(Overloaded{
                 [&](const Answered& it) {
                   if (it.message) lose(abandoned_connection(*it.message), it.call);
                 },
                 [&](const Failed& it) { lose(it.thread, it.call); },
                 [&](const TimedOut& it) { lose(it.thread, it.call); },
                 [&](const Abandoned& it) {
                   if (is_redis(it.node))
                     node(it.node).clients().rename(it.thread, abandoned_connection(it.message));
                 },
                 [&](const Unsubscribed& it) {
                   node(it.node).clients().use_channel(
                       it.thread.client, {redis::ChannelCall::Verb::unsubscribe, it.channel, it.thread.slot});
                 },
                 [&](const Ended& it) { disconnect(it.thread); },
                 [&](const Crashed& it) { disconnect(it.client); },
                 [&](const KeyChanged& it) { touch(it.node).keys.note(it); },
                 [&](const KeyExpired& it) { touch(it.node).keys.note(it); },
                 [&]<class Other>(const Other& it) {
                   if constexpr (is_of<OfRedis, Other>) touch(it.node).servers->undergo(event.what);
                 },
             },
             event.what);
}

// Once a call has blocked, Redis may be ahead of the events, which tell of one waiter at a time.
std::optional<Reply> RedisTwin::call(ThreadId connection, const Call& call, bool again) {
  if (!again) pool_.count({.commands = 1});
  if (call.service == Service::channel)
    return node(call.node).clients().use_channel(connection.client, redis::channel_call(call.words));
  Node& servers = *touch(call.node).servers;
  return again ? servers.clients().held_reply(connection) : servers.call(connection, call.words);
}

std::optional<Disagreement> RedisTwin::compare() {
  for (std::size_t number = 0; number < nodes_.size(); ++number) {
    WatchedNode& watched = nodes_[number];
    if (!std::exchange(watched.unchecked, false)) continue;
    if (auto found =
            watched.keys.compare(watched.servers->master().control(), static_cast<NodeId>(number), at_))
      return found;
  }
  return std::nullopt;
}

void RedisTwin::end() {
  for (WatchedNode& watched : nodes_) pool_.give_back(std::move(watched.servers));
  nodes_.clear();
}

std::optional<Reply> RedisTwin::reply_when_late(const Call& call) const {
  return call.service == Service::channel && redis::channel_call(call.words).limit ? std::optional(Reply{})
                                                                                   : std::nullopt;
}

bool RedisTwin::is_as_good(const event::Answered& modelled, const Reply& real) const {
  const Call& call = modelled.call;
  if (call.service == Service::channel) return Twin::is_as_good(modelled, real);
  // What an abandoned WAIT would have waited for is of use to nobody.
  if (modelled.message && as_wait(call.words)) return true;
  const redis::Command* command = redis::find_command(call.words);
  if (command == nullptr || command->traits.ordered) return false;
  std::array both{modelled.reply, real};
  for (Reply& reply : both) std::ranges::sort(reply.items, {}, &Reply::bytes);
  return both[0] == both[1];
}

void RedisTwin::require_support(const Call& call) {
  if (call.service != Service::redis) return;
  const Server& server = node(call.node).master();
  const redis::Servers able = redis::servers_for(call.words);
  if ((able & server.kind()) != redis::Servers{}) return;
  throw InputError(err::kServerLacksCommand(server.name(), server.version(),
                                            excerpt(command_text(call.words)), redis::servers_text(able)));
}

void RedisTwin::distrust_all() {
  for (WatchedNode& watched : nodes_) watched.unchecked = true;
}

RedisTwin::WatchedNode& RedisTwin::touch(NodeId id) {
  WatchedNode& watched = nodes_.at(index(id));
  watched.unchecked = true;
  return watched;
}

}  // namespace locklab::real
