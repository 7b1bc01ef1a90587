// What each line that a client prints does in a Session.
#include "real/probe/session.hpp"

namespace locklab::probe {
namespace {

// A program has one lock, whatever it calls it.
constexpr const char* kTheLock = "lock";
constexpr int kMostLinesTold = 40;

}  // namespace

void Session::hear(ClientId id, const Output& output) {
  Actor& actor = actors_[index(id)];
  const Lane* printer = actor.lanes.find_thread(output.thread);
  const ThreadId thread = thread_id(id, printer != nullptr ? printer->number : 0);
  actor.moves += output.is_move() ? 1 : 0;
  switch (output.kind) {
    case Output::Kind::enter:
      enter(id, output);
      break;
    case Output::Kind::leave:
      if (const Lane* lane = actor.lanes.leave(output)) leave(id, *lane);
      break;
    case Output::Kind::violated:
      has_reported_ = true;
      return violate({Property::invariant}, thread, output.text);
    case Output::Kind::other:
      if (!output.text.empty() && ++actor.lines_told <= kMostLinesTold)
        recorder_.tell(event::Logged{thread, output.text});
      return;
    case Output::Kind::exit:
      return exit(id, output.text);
  }
  needs_names_ = needs_names_ || actor.lanes.needs_names();
}

void Session::enter(ClientId id, const Output& line) {
  Actor& actor = actors_[index(id)];
  const Lane* lane = actor.lanes.enter(line);
  if (lane == nullptr) return;
  const ThreadId thread = thread_id(id, lane->number);
  ++entries_;
  actor.tries = {};
  actor.entered_at = now_;
  recorder_.tell(event::Entered{thread, kTheLock, false, lane->task});
  monitors_.stuck.see(observed::Granted{});
  observe(observed::Entered{{.holder = {id, lane->number}, .key = kTheLock}}, thread);
  recorder_.tell(event::WorkBegan{thread});
}

void Session::leave(ClientId id, const Lane& lane) {
  const ThreadId thread = thread_id(id, lane.number);
  outwaited_lease_ = outwaited_lease_ || actor(id).waited_outside > scenario_.lease;
  observe(observed::Left{{id, lane.number}, kTheLock}, thread);
  recorder_.tell(event::WorkEnded{thread});
  recorder_.tell(event::Left{thread, kTheLock});
}

void Session::exit(ClientId id, const std::string& failure) {
  constexpr std::ptrdiff_t kLinesShown = 3;
  Actor& actor = actors_[index(id)];
  for (const Lane& lane : actor.lanes.all()) {
    if (lane.depth > 0) leave(id, lane);
  }
  actor.failure = failure;
  recorder_.tell(event::Ended{{id}, failure});
  dismiss(id);
  if (failure.empty() || has_had_fault_ || has_reported_ || error_.runs > 0) return;
  const Words& lines = actor.last_lines;
  error_ = {1, failure, {lines.end() - std::min(kLinesShown, std::ssize(lines)), lines.end()}};
}

// Only a request that the network holds outlives its sender.
void Session::dismiss(ClientId id) {
  Actor& actor = actors_[index(id)];
  actor.last_lines = actor.client->last_lines();
  actor.client.reset();
  observe(observed::Exited{id}, {id});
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
  nodes_.settle();
}

}  // namespace locklab::probe
