// What each command and reply of a Session does when it passes.
#include <algorithm>

#include <ranges>

#include "real/probe/lock_keys.hpp"
#include "real/probe/session.hpp"

namespace locklab::probe {
namespace {

unsigned bit_of(NodeId node) { return 1U << index(node); }

ThreadId sender_on(const Link& link) { return thread_id(link.client, link.lane); }

bool asks_for_lock(const Words& command, const Subject& subject) {
  if (runs_script(command) && subject.acquiring.contains(kind_of(command))) return true;
  const std::optional<Words>& keys = subject.program().keys;
  return !keys || std::ranges::any_of(command | std::views::drop(1),
                                      [&](const std::string& word) { return names_lock_key(*keys, word); });
}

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
      ++actors_[index(id)].lanes.at(message.lane).messages;
      ++link->passed;
      link->missed.reset();
      recorder_.tell(event::Received{thread_id(id, message.lane), message.frame.value});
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
  nodes_.server(link->master()).settle();
  proxy_.drop_if([&](const Message& other) { return other.link == link; });
  if (message.kind == Message::Kind::cut) settle(id);
}

void Session::give_up_waiting(Link& link) {
  if (const auto call = std::exchange(link.missed, std::nullopt))
    recorder_.tell(event::TimedOut{sender_on(link), *call});
}

// ---- Commands ----

// A client that polls with no sleep would stop the clock, so its command takes some time on its way.
bool Session::slow_down_spinner(Message& message) {
  constexpr int kMostSpins = 500;
  if (in_real_time() || message.link->abandoned) return false;
  Actor& actor = actors_[index(message.client)];
  const VainTries& tries = actor.lanes.at(message.lane).tries;
  const Millis latency = std::max(Millis{1}, scenario_.latency);
  const bool polls =
      tries.count >= kTriesBeforeDozing && now_ - tries.last <= (may_oversleep_ ? 2 * latency : Millis{0});
  if (!polls && (actor.spins.count < kMostSpins || actor.spins.last != now_)) return false;
  const Millis delay = polls && may_oversleep_ ? std::max(latency, scenario_.lease / 300) : latency;
  has_overslept_ = has_overslept_ || (polls && may_oversleep_);
  message.due = now_ + delay;
  return true;
}

void Session::run_command(Message message) {
  Link& link = *message.link;
  Actor& actor = actors_[index(link.client)];
  const Call call{Service::redis, link.node, message.frame.words()};
  const bool told = message.is_move;
  if (link.state == Link::State::silent) return;
  if (told && !link.delayed && slow_down_spinner(message)) return proxy_.put_back(std::move(message));
  if (told) link.lane = message.lane;
  const ThreadId sender = sender_on(link);
  if (told && !std::exchange(link.delayed, false)) recorder_.tell(event::Sent{sender, call});
  if (told && actor.armed == Move::delay_request) {
    actor.armed.reset();
    link.held = Link::Held::requests;
    link.delayed = true;
    link.missed = call;
    recorder_.tell(event::RequestDelayed{sender, call});
    return proxy_.put_back(std::move(message));
  }
  if (told && !link.abandoned) {
    ++actor.lanes.at(link.lane).messages;
    actor.has_asked = actor.has_asked || asks_for_lock(call.words, subject_);
  }
  actor.moves += told ? 1 : 0;
  link.passed += told ? 1 : 0;
  if ((actor.cut_off & bit_of(link.node)) != 0 && !link.abandoned) {
    if (told) recorder_.tell(event::RequestLost{sender, call});
    return silence(link, told ? std::optional(call) : std::nullopt);
  }
  link.asked = call.words;
  link.blocked = false;
  if (link.state == Link::State::severed || nodes_.is_down(link.node)) return sever(link);
  send_to_server(link, message);
}

void Session::send_to_server(Link& link, const Message& message) {
  const Words command = message.frame.words();
  if (!link.far.is_open()) {
    link.on_old_master = (actors_[index(link.client)].on_old_master & bit_of(link.node)) != 0;
    link.far = Wire(nodes_.server(link.master()).open_socket());
  }
  link.state = Link::State::live;
  nodes_.expect(link.master(), command);
  link.far.send(message.frame.bytes);
  ++commands_;
  const Call call{Service::redis, link.master(), command};
  if (!link.conversation.send(command)) {
    link.asked.reset();
    nodes_.server(link.master()).settle();
    if (message.is_move) {
      recorder_.tell(event::Answered{sender_on(link), call, Reply::status("(nothing, as asked)")});
      judge_command(link, command);
    }
  }
  hear_server(link.master(), &link);
  if (!link.asked) return;
  link.blocked = true;
  // Redis gives up once its clock has passed the limit.
  if (const auto limit = blocking_limit(command)) link.unblocks = now_ + *limit + Millis{1};
  if (message.is_move) recorder_.tell(event::Blocked{sender_on(link), call});
}

// The answer to `asking` is told before those that its command set free.
void Session::hear_server(NodeId master, Link* asking) {
  nodes_.server(master).settle();
  if (asking != nullptr) hear_server_on(*asking);
  for (Link& link : proxy_.links()) {
    if (link.master() == master && &link != asking) hear_server_on(link);
  }
}

void Session::hear_server_on(Link& link) {
  if (!link.far.is_open()) return;
  real::Server& server = nodes_.server(link.master());
  std::vector<Frame> frames;
  while (link.far.read(take_reply, frames), link.far.is_inside_frame()) {
    if (!real::readable(link.far.socket(), server.timeout())) server.fail("did not finish a reply");
  }
  const bool closed = !link.far.is_open();
  if (frames.empty() && !closed) return;
  proxy_.begin_round();
  for (Frame& frame : frames) {
    if (link.state == Link::State::silent) return;
    if (link.conversation.receive(frame, link.asked)) {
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

  const ThreadId sender = sender_on(link);
  Actor& actor = actors_[index(link.client)];
  // The first half of loading a script is no step either.
  if (frame.bytes.starts_with("-NOSCRIPT") &&
      std::holds_alternative<event::Sent>(trace_.events.back().what)) {
    trace_.events.pop_back();
    --actor.moves;
    return proxy_.send_back(link, Message::Kind::reply, now_, std::move(frame));
  }
  recorder_.tell(event::Answered{sender,
                                 {Service::redis, link.master(), call.words},
                                 frame.value,
                                 0,
                                 link.blocked,
                                 link.abandoned ? std::optional(0) : std::nullopt});
  judge_command(link, call.words);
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

// A release lasts until it has deleted something, or its sender asks again. One who was refused may release
// too: that is told from a takeover where the holder has given no cause for one.
void Session::judge_command(const Link& link, const Words& command) {
  Actor& actor = actors_[index(link.client)];
  Lane& lane = actor.lanes.at(link.lane);
  const bool asks = subject_.acquiring.contains(kind_of(command)) && asks_for_lock(command, subject_);
  const bool releasing = actor.lanes.is_releasing(lane, link.node) && !(asks && !subject_.releasing.empty());
  const KeyWatch::Change change = nodes_.look(link.master(), RequestId{link.client, link.lane, releasing});
  if (change.of_lock) actor.waited_outside = {};
  for (const RequestId writer : std::views::reverse(change.deleted)) {
    const Actor& owner = actors_[index(writer.client)];
    const bool is_held = owner.is_inside() && !has_had_fault_ && now_ - owner.entered_at < scenario_.lease;
    const bool as_refused = is_held && !actor.is_inside() && subject_.releasing.contains(kind_of(command));
    // What a thread of the same client wrote is another's only while that thread is inside.
    if (writer.client != link.client || (actor.client && actor.lanes.at(writer.serial).depth > 0))
      observe(observed::Deleted{{link.client, link.lane}, releasing || as_refused, writer}, sender_on(link));
  }
  // An event loop may ask for one task while it releases for another.
  const bool is_one_task = lane.has_held || actor.lanes.holders() <= 1;
  if (!change.deleted.empty() || (asks && (change.of_lock || (is_one_task && !subject_.releasing.empty()))))
    actor.lanes.end_release(lane, link.node);
  const auto count = [&](VainTries& tries, bool in_vain) {
    tries = {in_vain && !change.any ? tries.count + 1 : 0, now_};
  };
  count(actor.tries, !actor.is_inside() && !nodes_.has_key_of(link.client));
  count(lane.tries, lane.depth == 0 && !nodes_.has_key_of(link.client, link.lane));
  count(actor.spins, actor.spins.last == now_);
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
    recorder_.tell(event::Failed{sender_on(link), {Service::redis, link.node, *asked}, cause});
    recorder_.tell(event::Received{sender_on(link), Reply::failure(cause)});
    link.missed.reset();
  }
  link.far.close();
  link.unblocks.reset();
  if (std::exchange(link.state, Link::State::severed) != Link::State::severed)
    proxy_.send_back(link, Message::Kind::cut, now_);
}

}  // namespace locklab::probe
