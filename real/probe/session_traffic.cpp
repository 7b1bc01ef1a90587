// What each message of a Session does when it passes.
#include <algorithm>

#include <ranges>
#include "model/servers/redis/commands/arguments.hpp"
#include "real/probe/commands.hpp"
#include "real/probe/session.hpp"

namespace locklab::probe {
namespace {

// A program has one lock, whatever it calls it.
constexpr const char* kTheLock = "lock";
constexpr int kMostLinesTold = 40;

unsigned bit_of(NodeId node) { return 1U << index(node); }

}  // namespace

void Session::pass(Message message) {
  const ClientId id = message.client;
  Link* link = message.link;
  if (link == nullptr) return hear(id, message.output);
  if (message.kind == Message::Kind::command) return run_command(std::move(message));
  if (message.kind == Message::Kind::reply) {
    if (!link->near.is_open()) return;
    if (message.is_move) {
      ++actors_[index(id)].moves;
      ++link->passed;
      link->missed.reset();
      recorder_.tell(event::Received{{id}, message.frame.value});
    }
    link->near.send(message.frame.bytes);
    return settle(id);
  }
  give_up_waiting(*link);
  link->near.close();
  link->far.close();
  link->asked.reset();
  link->unblocks.reset();
  // The server must have seen it go before another command can find it waiting.
  nodes_[index(link->node)].node->master().settle();
  proxy_.drop_if([&](const Message& other) { return other.link == link; });
  if (message.kind == Message::Kind::cut) settle(id);
}

void Session::give_up_waiting(Link& link) {
  if (const auto call = std::exchange(link.missed, std::nullopt))
    recorder_.tell(event::TimedOut{{link.client}, *call});
}

// ---- Output ----

void Session::hear(ClientId id, const Output& output) {
  Actor& actor = actors_[index(id)];
  switch (output.kind) {
    case Output::Kind::enter:
      ++actor.moves;
      if (++actor.depth == 1) enter(id);
      return;
    case Output::Kind::leave:
      ++actor.moves;
      if (actor.depth > 0 && --actor.depth == 0) leave(id);
      return;
    case Output::Kind::other:
      if (!output.text.empty() && ++actor.lines_told <= kMostLinesTold)
        recorder_.tell(event::Logged{{id}, output.text});
      return;
    case Output::Kind::exit:
      if (std::exchange(actor.depth, 0) > 0) leave(id);
      actor.failure = output.text;
      recorder_.tell(event::Ended{{id}, output.text});
      return dismiss(id);
  }
}

void Session::enter(ClientId id) {
  Actor& actor = actors_[index(id)];
  ++entries_;
  actor.releasing = 0;
  actor.idle_tries = 0;
  recorder_.tell(event::Entered{{id}, kTheLock});
  monitors_.stuck.see(observed::Granted{});
  observe(observed::Entered{{.holder = {id}, .key = kTheLock}}, id);
  recorder_.tell(event::WorkBegan{{id}});
}

void Session::leave(ClientId id) {
  actors_[index(id)].releasing = ~0U;
  observe(observed::Left{{id}, kTheLock}, id);
  recorder_.tell(event::WorkEnded{{id}});
  recorder_.tell(event::Left{{id}, kTheLock});
}

// Only a request that the network holds outlives its sender.
void Session::dismiss(ClientId id) {
  Actor& actor = actors_[index(id)];
  actor.last_output = actor.client->output_text();
  actor.client.reset();
  actor.depth = 0;
  observe(observed::Exited{id}, id);
  actor.paused = false;
  actor.dozes_until = {};
  for (Link& link : proxy_.links()) {
    if (link.client != id) continue;
    link.near.close();
    link.abandoned = link.held == Link::Held::requests;
    link.far.close();
    link.asked.reset();
    link.unblocks.reset();
  }
  proxy_.drop_if([&](const Message& message) {
    return message.client == id && (message.link == nullptr || !message.link->abandoned);
  });
  for (ProbedNode& probed : nodes_) probed.node->master().settle();
}

// ---- Commands ----

void Session::run_command(Message message) {
  Link& link = *message.link;
  Actor& actor = actors_[index(link.client)];
  ProbedNode& probed = nodes_[index(link.node)];
  const Call call{Service::redis, link.node, message.frame.words()};
  const ThreadId sender{link.client};
  const bool told = message.is_move;
  if (link.state == Link::State::silent) return;
  // One that spins with no sleep would stop the clock.
  if (told && !in_real_time() && !link.delayed && actor.idle_tries >= kTriesBeforeDozing &&
      actor.last_try == now_) {
    actor.dozes_until = now_ + std::max(Millis{1}, scenario_.lease / 300);
    return proxy_.put_back(std::move(message));
  }
  if (told && !std::exchange(link.delayed, false)) recorder_.tell(event::Sent{sender, call});
  if (told && actor.armed == Move::delay_request) {
    actor.armed.reset();
    link.held = Link::Held::requests;
    link.delayed = true;
    link.missed = call;
    recorder_.tell(event::RequestDelayed{sender, call});
    return proxy_.put_back(std::move(message));
  }
  actor.moves += told ? 1 : 0;
  link.passed += told ? 1 : 0;
  if ((actor.cut_off & bit_of(link.node)) != 0 && !link.abandoned) {
    if (told) recorder_.tell(event::RequestLost{sender, call});
    return silence(link, told ? std::optional(call) : std::nullopt);
  }
  link.asked = call.words;
  link.blocked = false;
  if (link.state == Link::State::severed || probed.modelled.back_at) return sever(link);

  if (!link.far.is_open()) link.far = Wire(probed.node->master().open_socket());
  link.state = Link::State::live;
  link.subscribed = link.subscribed || is_subscription(call.words);
  if (call.words.size() == 2 && redis::spells(call.words[0], "SELECT"))
    probed.keys.include_database(call.words[1]);
  probed.node->expect(call.words);
  link.far.send(message.frame.bytes);
  ++commands_;
  hear_server(link.node, &link);
  if (!link.asked) return;
  link.blocked = true;
  // Redis gives up once its clock has passed the limit.
  if (const auto limit = blocking_limit(call.words)) link.unblocks = now_ + *limit + Millis{1};
  if (told) recorder_.tell(event::Blocked{sender, call});
}

// The answer to `asking` is told before those that its command set free.
void Session::hear_server(NodeId node, Link* asking) {
  nodes_[index(node)].node->master().settle();
  if (asking != nullptr) hear_server_on(*asking);
  for (Link& link : proxy_.links()) {
    if (link.node == node && (link.asked || link.subscribed)) hear_server_on(link);
  }
}

void Session::hear_server_on(Link& link) {
  if (!link.far.is_open()) return;
  real::Server& server = nodes_[index(link.node)].node->master();
  std::vector<Frame> frames;
  while (link.far.read(take_reply, frames), link.far.is_inside_frame()) {
    if (!real::readable(link.far.socket(), server.timeout())) server.fail("did not finish a reply");
  }
  const bool closed = !link.far.is_open();
  proxy_.begin_round();
  for (Frame& frame : frames) {
    if (link.state == Link::State::silent) return;
    if (link.asked && answers(frame, *link.asked, link.subscribed)) {
      answer(link, std::move(frame));
    } else if ((actors_[index(link.client)].cut_off & bit_of(link.node)) != 0) {
      silence(link, std::nullopt);
    } else {
      proxy_.send_back(link, Message::Kind::reply, now_, std::move(frame));
    }
  }
  if (closed && link.state == Link::State::live) sever(link);
}

void Session::answer(Link& link, Frame frame) {
  const Call call{Service::redis, link.node, *std::exchange(link.asked, std::nullopt)};
  link.unblocks.reset();
  if (is_plumbing(call.words)) return proxy_.send_back(link, Message::Kind::reply, now_, std::move(frame));

  const ThreadId sender{link.client};
  Actor& actor = actors_[index(link.client)];
  // The first half of loading a script is no step either.
  if (frame.bytes.starts_with("-NOSCRIPT") &&
      std::holds_alternative<event::Sent>(trace_.events.back().what)) {
    trace_.events.pop_back();
    --actor.moves;
    return proxy_.send_back(link, Message::Kind::reply, now_, std::move(frame));
  }
  recorder_.tell(event::Answered{sender, call, frame.value, 0, link.blocked,
                                 link.abandoned ? std::optional(0) : std::nullopt});
  const bool releasing = (actor.releasing & bit_of(link.node)) != 0;
  const KeyWatch::Change change = look_at(link.node, RequestId{.client = link.client, .released = releasing});
  for (const RequestId writer : std::views::reverse(change.deleted))
    observe(observed::Deleted{{link.client}, releasing, writer}, link.client);
  if (change.any) actor.releasing &= ~bit_of(link.node);
  const bool owns = std::ranges::any_of(
      nodes_, [&](const ProbedNode& probed) { return probed.keys.has_key_of(link.client, now_); });
  actor.idle_tries = change.any || owns || actor.depth > 0 ? 0 : actor.idle_tries + 1;
  actor.last_try = now_;
  if (link.abandoned) return;

  const bool cut_off = (actor.cut_off & bit_of(link.node)) != 0;
  if (cut_off || actor.armed == Move::lose_reply) {
    if (!cut_off) actor.armed.reset();
    recorder_.tell(event::ReplyLost{sender, cut_off});
    return silence(link, call);
  }
  if (actor.armed == Move::delay_reply) {
    actor.armed.reset();
    link.held = Link::Held::replies;
    link.missed = call;
    recorder_.tell(event::ReplyDelayed{sender});
  }
  proxy_.send_back(link, Message::Kind::reply, due_for(actor), std::move(frame), true);
}

KeyWatch::Change Session::look_at(NodeId node, std::optional<RequestId> writer) {
  ProbedNode& probed = nodes_[index(node)];
  const KeyWatch::Change change = probed.keys.look(probed.node->master(), now_, writer);
  recorder_.tell_changes(node, probed.keys.keys());
  return change;
}

// A client with no time-out of its own would wait for ever, so in the end the connection breaks.
void Session::silence(Link& link, std::optional<Call> missed) {
  link.state = Link::State::silent;
  link.missed = std::move(missed);
  link.far.close();
  link.asked.reset();
  link.unblocks.reset();
  proxy_.send_back(link, Message::Kind::cut, now_ + scenario_.timeout);
}

// Replies that were sent already still arrive.
void Session::sever(Link& link) {
  if (const auto asked = std::exchange(link.asked, std::nullopt);
      asked && !is_plumbing(*asked) && !link.abandoned) {
    const std::string cause = "the connection was lost";
    recorder_.tell(event::Failed{{link.client}, {Service::redis, link.node, *asked}, cause});
    recorder_.tell(event::Received{{link.client}, Reply::failure(cause)});
    link.missed.reset();
  }
  link.far.close();
  link.unblocks.reset();
  if (std::exchange(link.state, Link::State::severed) != Link::State::severed)
    proxy_.send_back(link, Message::Kind::cut, now_);
}

}  // namespace locklab::probe
