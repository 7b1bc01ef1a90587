// What a node makes of a call, and of the end of a connection.
#include <cmath>
#include <ranges>

#include <bit>
#include <cstdlib>
#include "model/servers/redis/calls.hpp"
#include "model/servers/redis/commands/commands.hpp"
#include "model/servers/redis/commands/sessions.hpp"
#include "model/servers/redis/node.hpp"
#include "model/servers/redis/node_strangers.hpp"
#include "model/support/text.hpp"
#include "model/support/unrepresentable.hpp"

namespace locklab {
namespace {

Moment give_up_after(Millis limit, const Node& node, const Timeline& time) {
  return time.now() + real_time_for(limit, node.clock.drift) + Millis{1};
}

// One command, on one of the node's masters.
class CommandRunner {
 public:
  CommandRunner(Node& node, const Sender& sender, CallContext& context)
      : node_(node),
        sender_(sender),
        context_(context),
        on_old_(node.is_on_old_master(sender.connection)),
        keys_(on_old_ ? node.old_master->keys : node.keys),
        memory_(on_old_ ? node.old_master->memory : node.memory),
        connection_(node.connections.of(sender.connection)) {}

  Served run(const Words& words) {
    const Session* session = redis::session_of(memory_, sender_.connection);
    const bool queuing = session != nullptr && session->queuing;
    const std::optional<WaitRequest> wait = queuing || is_abandoned() ? std::nullopt : as_wait(words);
    // With an open number it would be taken for a WAIT that cannot block.
    if (context_.approximation.open_times && folded(words[0]) == "wait")
      std::ranges::for_each(words,
                            [this](const std::string& word) { context_.guards.require_no_symbol(word); });
    Served served = wait ? serve_wait(*wait) : serve_command(words);
    if (context_.approximation.tracks_writes && !is_abandoned()) node_.connections.set(connection_);
    if (sender_.time_is_up) served.late_by = kIdleTimerPeriod;
    return served;
  }

 private:
  static constexpr Millis kIdleTimerPeriod{100};  // an idle server looks at its time-outs so often

  [[nodiscard]] bool is_abandoned() const { return sender_.connection != sender_.thread; }

  // A replica that has fallen behind never catches up. Only a split brain changes the count under a WAIT that
  // blocks, as replicas leave one master and join the other, one at a time.
  Served serve_wait(const WaitRequest& request) {
    if (sender_.time_is_up) return end_wait(connection_.acknowledged);
    if (!sender_.again) {
      connection_.lack_awaited = lacking_replicas();
      note_command(false);
    }
    const int count = replicas_but(connection_.lack_awaited);
    if (count >= request.replicas) return end_wait(sender_.again ? request.replicas : count);
    connection_.acknowledged = static_cast<std::uint8_t>(count);
    if (!on_old_ && !sender_.again) node_.replicate();  // it asks its replicas, in their stream
    Served served{.awaits_call = context_.scenario.faults.has(Fault::split_brain)};
    if (request.limit > Millis{0} && !sender_.again)
      served.until = give_up_after(request.limit, node_, context_.time);
    return served;
  }

  Served end_wait(std::int64_t count) {
    connection_.lack_awaited = connection_.acknowledged = 0;
    return {Reply::integer(count)};
  }

  [[nodiscard]] int replicas_but(std::uint8_t lacking) const {
    const int all = context_.scenario.replicas;
    if (!node_.old_master) return all - std::popcount(lacking);
    return on_old_ ? node_.old_master->replicas : all - 1 - node_.old_master->replicas;
  }

  // Those that a WAIT would now have to wait for.
  std::uint8_t lacking_replicas() {
    if (!context_.approximation.tracks_writes) throw Unrepresentable{Unrepresentable::Cause::waits};
    if (connection_.lack_any == connection_.lack_own) return connection_.lack_own;
    WaitScope scope = context_.scenario.wait_scope;
    if (scope == WaitScope::either && node_.wait_scope == WaitScope::either)
      node_.wait_scope = context_.time.draw(0, 1) == 0 ? WaitScope::own : WaitScope::all;
    if (scope == WaitScope::either) scope = node_.wait_scope;
    context_.tell<event::WaitScoped>(context_.id, scope);
    return scope == WaitScope::own ? connection_.lack_own : connection_.lack_any;
  }

  void note_command(bool wrote) {
    if (!context_.approximation.tracks_writes || on_old_) return;
    if (wrote) node_.replicate();
    for (const LaggingReplica& behind : node_.lagging) {
      const unsigned bit = 1U << static_cast<unsigned>(behind.replica);
      if (wrote) connection_.lack_own |= bit;
      if (behind.has_missed) connection_.lack_any |= bit;
    }
  }

  Served serve_command(const Words& words) {
    const Approximation& approximation = context_.approximation;
    OpenValues open = open_values(context_, context_.line);
    open.tests_liveness = context_.tests_liveness;
    const Keyspace before = approximation.strangers ? keys_ : Keyspace{};
    CommandContext command{.time = context_.time,
                           .scripts = context_.scripts,
                           .memory = memory_,
                           .clock = node_.clock,
                           .sender = sender_.request,
                           .connection = sender_.connection,
                           .waiting = sender_.tested,
                           .open = approximation.open_times ? &open : nullptr,
                           .loads_scripts = approximation.loads_scripts,
                           .makes_locks = sender_.acquiring && context_.several_locks,
                           .notes_touchers = context_.notes_touchers,
                           .has_strangers = approximation.strangers != nullptr,
                           .count_replicas = [this] { return replicas_but(lacking_replicas()); }};
    Reply reply = run_command(keys_, words, command);
    if (command.named_script && !approximation.loads_scripts)
      throw Unrepresentable{Unrepresentable::Cause::scripts};
    if (command.spelled_token && approximation.renames_tokens)
      throw Unrepresentable{Unrepresentable::Cause::tokens};
    if (!command.writes.empty()) note_write(before, command.writes, sender_.request.client, context_);
    if (reply.kind != Reply::Kind::status || reply.bytes != "QUEUED") note_command(command.wrote);
    for (const RequestId writer : std::views::reverse(command.deleted))
      context_.observations.emplace_back(observed::Deleted{sender_.request, sender_.releasing, writer});
    Served served{.reply = std::move(reply),
                  .wrote = command.wrote,
                  .met_lock = command.met_lock,
                  .outwaited = command.outwaited && command.waiting};
    if (command.blocks_for && !sender_.time_is_up && !is_abandoned()) {
      served.reply.reset();
      if (command.blocks_until) {
        served.until = *command.blocks_until + Millis{1};
      } else if (*command.blocks_for > Millis{0}) {
        served.until = give_up_after(*command.blocks_for, node_, context_.time);
      }
    }
    return served;
  }

  Node& node_;
  const Sender& sender_;
  CallContext& context_;
  bool on_old_;
  Keyspace& keys_;
  ServerMemory& memory_;
  Connection connection_;
};

Connection::Break break_of(const ServerMemory& memory, ThreadId connection) {
  const auto session = std::ranges::find(memory.sessions, connection, &Session::owner);
  if (session == memory.sessions.end()) return Connection::Break::idle;
  return session->queuing ? Connection::Break::queuing : Connection::Break::watching;
}

Served serve_channel(std::vector<Subscription>& all, const redis::ChannelCall& call, const Sender& sender,
                     const CallContext& context) {
  using enum redis::ChannelCall::Verb;
  const ThreadId owner{sender.thread.client, static_cast<std::uint8_t>(call.subscriber)};
  const auto is_this = [&](const Subscription& it) {
    return it.owner == owner && it.channel == call.channel;
  };
  if (call.verb != next) std::erase_if(all, is_this);
  if (call.verb == unsubscribe) return {Reply::status("OK")};
  // A subscription that was lost with its connection is made again.
  if (std::ranges::none_of(all, is_this)) all.push_back({owner, std::string(call.channel)});
  if (call.verb == subscribe) return {Reply::status("OK")};
  Words& inbox = std::ranges::find_if(all, is_this)->inbox;
  if (inbox.empty()) return context.block(sender, call.limit, {});
  const bool is_a_set = context.approximation.strangers != nullptr;
  const auto message = inbox.begin() + (is_a_set ? context.time.pick(std::ssize(inbox), 0) : 0);
  Served served{Reply::text(*message)};
  if (!is_a_set || context.time.guess()) inbox.erase(message);
  return served;
}

}  // namespace

// Client libraries differ in whether they tell of a connection that has broken, so both are tried. None hides
// it inside a pipeline or a MULTI.
std::optional<std::string_view> Node::turn_away(const Call& call, const Sender& sender,
                                                CallContext& context) {
  using Break = Connection::Break;
  const ThreadId thread = sender.connection;
  const bool is_command = call.service == Service::redis;
  Break broken = is_command ? connections.of(thread).broken : Break::none;
  const bool moves = is_on_old_master(thread) && !sender.continues && thread == sender.thread &&
                     context.time.draw(0, 1) == 1;
  if (moves && broken == Break::none) broken = break_of(old_master->memory, thread);
  if (moves) redis::end_session(old_master->memory, thread);
  if (broken != Break::none)
    connections.set({.owner = thread, .to_new_master = moves || connections.of(thread).to_new_master});
  if (back_at) return "Redis refused the connection";
  if (broken == Break::none) return std::nullopt;
  if (sender.continues || broken == Break::queuing) return kConnectionLost;
  const bool mostly_told = broken == Break::watching || as_wait(call.words);
  if (mostly_told == (context.time.draw(0, 1) == 0)) return kConnectionLost;
  context.tell<event::Reconnected>(sender.thread, context.id);
  return std::nullopt;
}

bool Node::break_connection(ThreadId thread) {
  const Connection connection = connections.of(thread);
  const Connection::Break broken =
      connection.to_new_master ? connection.broken : std::max(connection.broken, Connection::Break::idle);
  connections.set({thread, broken});
  return !connection.to_new_master;
}

void Node::lose_sessions(const ServerMemory& lost) {
  for (const Session& session : lost.sessions) {
    if (session.owner.client != kNobody.client)
      connections.set({session.owner, break_of(lost, session.owner)});
  }
  std::erase_if(connections.used, [](const Connection& it) { return it.owner.client == kNobody.client; });
}

Served Node::serve_alone(const Call& call, const Sender& sender, CallContext& context) {
  const bool on_old = is_on_old_master(sender.connection);
  Served served = call.service == Service::redis
                      ? CommandRunner(*this, sender, context).run(call.words)
                      : serve_channel((on_old ? old_master->memory : memory).subscriptions,
                                      redis::channel_call(call.words), sender, context);
  if (on_old) served.by = old_master_of(context.id);
  return served;
}

// A command that blocks has its limit as its last word, in seconds but for WAIT.
std::optional<Millis> Node::blocking_limit(const Call& call) {
  if (call.service == Service::channel) {
    const std::optional<WaitLimit> limit = redis::channel_call(call.words).limit;
    return limit ? std::optional(limit->fixed) : std::nullopt;
  }
  double limit = std::strtod(call.words.back().c_str(), nullptr);
  if (folded(call.words.front()) != "wait") limit *= 1000;
  if (limit > 0 && limit < static_cast<double>(kFarthestJump.count())) return Millis{std::llround(limit)};
  return std::nullopt;
}

// Its next connection goes to the same master.
void Node::on_call_lost(ThreadId thread, const Call& call) {
  if (call.service != Service::redis) return;
  connections.set({.owner = thread, .to_new_master = connections.of(thread).to_new_master});
  each_master(*this, {}, [&](Keyspace&, ServerMemory& kept, NodeId) { redis::end_session(kept, thread); });
}

void Node::on_call_abandoned(ThreadId thread, ThreadId connection) {
  connections.set({.owner = connection, .to_new_master = connections.of(thread).to_new_master});
  each_master(*this, {}, [&](Keyspace&, ServerMemory& kept, NodeId) {
    if (Session* session = redis::session_of(kept, thread)) session->owner = connection;
  });
}

void Node::on_thread_end(ThreadId thread, ServerContext& /*context*/) {
  each_master(*this, {}, [&](Keyspace&, ServerMemory& kept, NodeId) { redis::end_session(kept, thread); });
  connections.set({thread});
}

void Node::on_exit(ClientId client, bool /*crashed*/, ServerContext& context) {
  each_master(*this, context.id, [&](Keyspace&, ServerMemory& kept, NodeId master) {
    std::erase_if(kept.subscriptions, [&](const Subscription& it) {
      if (it.owner.client == client) context.tell<event::Unsubscribed>(it.owner, master, it.channel);
      return it.owner.client == client;
    });
  });
}

}  // namespace locklab
