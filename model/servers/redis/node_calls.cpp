// What a node makes of a call, and of the end of a connection.
#include <cmath>
#include <ranges>

#include "model/servers/redis/calls.hpp"
#include "model/servers/redis/commands/commands.hpp"
#include "model/servers/redis/commands/sessions.hpp"
#include "model/servers/redis/node.hpp"
#include "model/support/text.hpp"
#include "model/support/unrepresentable.hpp"

namespace locklab {
namespace {

class OpenTimes final : public OpenValues {
 public:
  explicit OpenTimes(SymbolTable& symbols) : symbols_(symbols) {}

  [[nodiscard]] std::optional<Moment> reading_in(std::string_view word) const override {
    const SymbolPlace place = find_symbol(word, 0, false);
    if (place.offset != 0 || place.end() != word.size()) return std::nullopt;
    return symbols_.moment_of(place.symbol);
  }

  Reply span(Moment from, Moment to) override {
    const std::string later = time_text(symbols_.add_time(to));
    return Reply::span(later + time_text(symbols_.add_time(from)));
  }

 private:
  SymbolTable& symbols_;
};

Moment give_up_after(Millis limit, const Node& node, const Timeline& time) {
  return time.now() + real_time_for(limit, node.clock.drift) + Millis{1};
}

void note_write(Node& node, ThreadId thread) {
  Connection connection = node.connections.of(thread);
  connection.wrote = true;
  connection.lost = false;
  for (const LaggingReplica& behind : node.lagging)
    connection.unreplicated |= 1U << static_cast<unsigned>(behind.replica);
  node.connections.set(connection);
}

// A replica that has fallen behind never catches up, so a WAIT that blocks does so until its limit.
Served serve_wait(const Node& node, const WaitRequest& request, const Sender& sender,
                  const CallContext& context) {
  if (!context.approximation.tracks_writes) throw Unrepresentable{Unrepresentable::Cause::waits};
  const int acknowledgements = node.connections.of(sender.thread).acknowledgements(context.scenario.replicas);
  if (acknowledgements >= request.replicas || sender.time_is_up) return {Reply::integer(acknowledgements)};
  Served served{.awaits_call = false};
  if (request.limit > Millis{0}) served.until = give_up_after(request.limit, node, context.time);
  return served;
}

Served serve_command(Node& node, const Words& words, const Sender& sender, CallContext& context) {
  const bool abandoned = sender.connection != sender.thread;
  if (const auto wait = as_wait(words); wait && !abandoned) {
    const Session* session = redis::session_of(node.memory, sender.connection);
    if (session == nullptr || !session->queuing) return serve_wait(node, *wait, sender, context);
  }
  const Approximation& approximation = context.approximation;
  OpenTimes open_times(context.symbols);
  CommandContext command{.time = context.time,
                         .scripts = context.scripts,
                         .memory = node.memory,
                         .clock = node.clock,
                         .sender = sender.request,
                         .connection = sender.connection,
                         .waiting = sender.tested,
                         .open = approximation.open_times ? &open_times : nullptr,
                         .loads_scripts = approximation.loads_scripts,
                         .makes_locks = sender.acquiring && context.several_locks};
  Served served{run_command(node.keys, words, command)};
  if (command.named_script && !approximation.loads_scripts)
    throw Unrepresentable{Unrepresentable::Cause::scripts};
  if (command.spelled_token && approximation.renames_tokens)
    throw Unrepresentable{Unrepresentable::Cause::tokens};
  if (command.wrote && !abandoned && approximation.tracks_writes) note_write(node, sender.thread);
  for (const RequestId writer : std::views::reverse(command.deleted))
    context.observations.emplace_back(observed::Deleted{sender.request, sender.releasing, writer});
  served.wrote = command.wrote;
  served.met_lock = command.met_lock;
  served.outwaited = command.outwaited && command.waiting;
  if (command.blocks_for && !sender.time_is_up && !abandoned) {
    served.reply.reset();
    if (*command.blocks_for > Millis{0})
      served.until = give_up_after(*command.blocks_for, node, context.time);
  }
  return served;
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
  Served served{Reply::text(std::move(inbox.front()))};
  inbox.erase(inbox.begin());
  return served;
}

}  // namespace

std::optional<std::string_view> Node::turn_away(ThreadId thread, const Call& call) {
  bool needs_old_connection = false;
  if (Connection connection = connections.of(thread);
      call.service == Service::redis && (connection.severed || connection.lost)) {
    needs_old_connection = std::exchange(connection.severed, false) ||
                           (as_wait(call.words) && std::exchange(connection.lost, false));
    connections.set(connection);
  }
  if (back_at) return "Redis refused the connection";
  return needs_old_connection ? std::optional(kConnectionLost) : std::nullopt;
}

Served Node::serve(const Call& call, const Sender& sender, CallContext& context) {
  if (call.service == Service::redis) return serve_command(*this, call.words, sender, context);
  return serve_channel(memory.subscriptions, redis::channel_call(call.words), sender, context);
}

// A command that blocks has its limit as its last word, in seconds but for WAIT.
std::optional<Millis> Node::blocking_limit(const Call& call) {
  if (call.service == Service::channel) {
    const std::optional<WaitLimit> limit = redis::channel_call(call.words).limit;
    return limit ? std::optional(limit->fixed) : std::nullopt;
  }
  const std::string& word = call.words.back();
  double limit = 0;
  std::from_chars(word.data(), word.data() + word.size(), limit);
  if (folded(call.words.front()) != "wait") limit *= 1000;
  if (limit > 0 && limit < static_cast<double>(kFarthestJump.count())) return Millis{std::llround(limit)};
  return std::nullopt;
}

void Node::on_call_lost(ThreadId thread, const Call& call) {
  if (call.service != Service::redis) return;
  Connection connection = connections.of(thread);
  connection.lose();
  connection.severed = false;
  connections.set(connection);
  redis::end_session(memory, thread);
}

void Node::on_call_abandoned(ThreadId thread, ThreadId connection) {
  if (Session* session = redis::session_of(memory, thread)) session->owner = connection;
}

void Node::on_thread_end(ThreadId thread, ServerContext& /*context*/) {
  redis::end_session(memory, thread);
  connections.set({thread});
}

void Node::on_exit(ClientId client, bool /*crashed*/, ServerContext& context) {
  std::erase_if(memory.subscriptions, [&](const Subscription& it) {
    if (it.owner.client == client) context.tell<event::Unsubscribed>(it.owner, context.id, it.channel);
    return it.owner.client == client;
  });
}

}  // namespace locklab
