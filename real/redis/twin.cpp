#include "real/redis/twin.hpp"

#include "model/servers/redis/commands/commands.hpp"
#include "model/servers/redis/commands/table.hpp"
#include "model/servers/redis/versions.hpp"
#include "model/support/error.hpp"
#include "model/support/overloaded.hpp"
#include "model/support/text.hpp"
#include "real/replay/coverage.hpp"
#include "real/replay/replies.hpp"

namespace locklab::err {

constexpr DiagnosticId<4> kServerLacksCommand{
    "{0} {1} cannot run {2}, which needs {3}: name such a server with --server",
    "{0} {1} 无法执行 {2}，它需要 {3}：请用 --server 指定这样的服务器"};
constexpr DiagnosticId<2> kNeedsRedis70{
    "this run needs the WAIT of Redis 7.0, which also waits for others' writes, and {0} {1} has another: "
    "name such a server with --server, or search with --wait-scope own",
    "这次运行需要 Redis 7.0 的 WAIT（它也等待别人的写入），而 {0} {1} 不是这样：请用 --server "
    "指定这样的服务器，或用 --wait-scope own 搜索"};
constexpr DiagnosticId<2> kNeedsNewerWait{
    "this run needs a WAIT that waits only for its own writes, as from Redis 7.2 on, and {0} {1} has "
    "another: name such a server with --server, or search with --wait-scope all",
    "这次运行需要只等待自己写入的 WAIT（Redis 7.2 起如此），而 {0} {1} 不是这样：请用 --server "
    "指定这样的服务器，或用 --wait-scope all 搜索"};

}  // namespace locklab::err

namespace locklab::real {

std::string RedisTwin::name(NodeId server) const {
  return fmt::format("{}node {}", is_old_master(server) ? "the old master of " : "",
                     index(node_of(server)) + 1);
}

Node& RedisTwin::node(NodeId id) {
  Node& servers = *nodes_.at(index(node_of(id))).servers;
  return is_old_master(id) ? *servers.old_master() : servers;
}

void RedisTwin::on_masters(NodeId id, const auto& use) {
  Node& servers = node(node_of(id));
  use(servers.clients());
  if (servers.old_master() != nullptr) use(servers.old_master()->clients());
}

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
  const auto close = [&](auto who, NodeId id) {
    on_masters(id, [&](Clients& clients) { clients.disconnect(who); });
  };
  const auto close_all = [&](auto who) {
    for (std::size_t place = 0; place < nodes_.size(); ++place) close(who, static_cast<NodeId>(place));
  };
  const auto lose = [&](ThreadId thread, const Call& call) {
    if (call.service == Service::redis) close(thread, call.node);
  };
  std::visit(Overloaded{
                 [&](const Answered& it) {
                   if (it.message && may_block(it.call.words))
                     lose(abandoned_connection(*it.message), it.call);
                 },
                 [&](const Failed& it) { lose(it.thread, it.call); },
                 [&](const TimedOut& it) { lose(it.thread, it.call); },
                 [&](const Cancelled& it) {
                   if (it.node) close(it.thread, *it.node);
                 },
                 [&](const Reconnected& it) { close(it.thread, it.node); },
                 [&](const Abandoned& it) {
                   if (is_redis(it.node))
                     on_masters(it.node, [&](Clients& clients) {
                       clients.rename(it.thread, abandoned_connection(it.message));
                     });
                 },
                 [&](const Unsubscribed& it) {
                   node(it.node).clients().use_channel(
                       it.thread.client, {redis::ChannelCall::Verb::unsubscribe, it.channel, it.thread.slot});
                 },
                 [&](const Ended& it) { close_all(it.thread); },
                 [&](const Crashed& it) { close_all(it.client); },
                 [&](const KeyChanged& it) { changing_keys(it.node).note(it); },
                 [&](const KeyExpired& it) { changing_keys(it.node).note(it); },
                 [&](const WaitScoped& it) { require_scope(it); },
                 [&]<class Other>(const Other& it) {
                   if constexpr (is_of<OfRedis, Other>) touch(it.node).servers->undergo(event.what);
                 },
             },
             event.what);
}

void RedisTwin::require_scope(const event::WaitScoped& needed) {
  const Server& server = node(needed.node).master();
  if (server.wait_scope() == needed.scope) return;
  throw Unreplayable((needed.scope == WaitScope::all ? err::kNeedsRedis70 : err::kNeedsNewerWait)(
      server.name(), server.version()));
}

// Once a call has blocked, Redis may be ahead of the events, which tell of one waiter at a time.
std::optional<Reply> RedisTwin::call(ThreadId connection, const Call& call, bool again) {
  if (!again) pool_.count({.commands = 1});
  Node& servers = node(call.node);
  if (call.service == Service::channel)
    return servers.clients().use_channel(connection.client, redis::channel_call(call.words));
  touch(call.node);
  return again ? servers.clients().held_reply(connection) : servers.call(connection, call.words);
}

std::optional<Disagreement> RedisTwin::compare() {
  for (std::size_t number = 0; number < nodes_.size(); ++number) {
    WatchedNode& watched = nodes_[number];
    if (!std::exchange(watched.unchecked, false)) continue;
    const auto id = static_cast<NodeId>(number);
    if (auto found = watched.keys.compare(watched.servers->master().control(), name(id), at_)) return found;
    Node* old = watched.servers->old_master();
    if (old == nullptr) continue;
    if (auto found = watched.old_masters_keys.compare(old->master().control(), name(old_master_of(id)), at_))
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
  WatchedNode& watched = nodes_.at(index(node_of(id)));
  watched.unchecked = true;
  return watched;
}

ExpectedKeys& RedisTwin::changing_keys(NodeId id) {
  return is_old_master(id) ? touch(id).old_masters_keys : touch(id).keys;
}

}  // namespace locklab::real
