// The way of a call: it reaches its server or fails, it may block, and its reply sets out.
#include <algorithm>

#include "model/support/unrepresentable.hpp"
#include "model/world/transition.hpp"

namespace locklab {
namespace {

constexpr const char* kConnectionLost = "the connection to Redis was lost";
constexpr const char* kConnectionRefused = "Redis refused the connection";

}  // namespace

void Transition::execute(ThreadId id) {
  const Action& action = call_of(id);
  const bool time_is_up = thread(id).wait == Wait::blocked;
  if (time_is_up) {
    std::erase(state_.blocked, id);
  } else if (!reaches_server(id, action)) {
    return;
  }
  Served served = serve(sender_of(id, action), action.call, action.line, time_is_up);
  served.reply ? answer(id, action, std::move(served)) : block(id, action, served);
}

// If it does not, the thread is left waiting for the bad news.
bool Transition::reaches_server(ThreadId id, const Action& action) {
  Thread& caller = thread(id);
  const bool orphaned = std::exchange(caller.orphaned, false);
  if (!process(id.client).reaches(caller.server)) {
    tell<event::RequestLost>(id, action.call, action.line);
    if (caller.wait == Wait::sending) caller.due = time_.now() + scenario_.timeout;
    caller.wait = Wait::lost;
    return false;
  }
  if (index(caller.server) >= state_.nodes.size()) return true;
  Connection& connection = caller.connections.at(index(caller.server));
  const bool needs_old_connection =
      action.call.service == Service::redis &&
      (std::exchange(connection.severed, false) ||
       (connection.lost && as_wait(action.call.words) && std::exchange(connection.lost, false)));
  const bool down = node(caller.server).back_at.has_value();
  // An orphan was on the wire and is lost, or it had not left yet and reaches the new server.
  if ((!orphaned || time_.draw(0, 1) == 1) && !needs_old_connection && !down) return true;
  fail(id, action, down ? kConnectionRefused : kConnectionLost);
  return false;
}

Transition::Served Transition::serve(const Sender& sender, const Call& call, int line, bool time_is_up) {
  if (sender.releasing) context_.exercised.add(Property::foreign_release);
  try {
    switch (call.service) {
      case Service::redis:
        return serve_redis(sender, call, time_is_up);
      case Service::shop:
        return serve_shop(sender, call);
      case Service::channel:
        return serve_channel(sender, call, time_is_up);
      case Service::zookeeper:
        return serve_zookeeper(sender, call, time_is_up);
    }
  } catch (DesignMistake& mistake) {
    mistake.line = line;
    throw;
  } catch (Unrepresentable& refusal) {
    if (!context_.approximation.open_times)
      throw DesignMistake(
          "locklab keeps the numbers from 9876598765000 to 9876598765999 for itself: use another", line);
    refusal.line = line;
    throw;
  }
  broken("every service has a server");
}

void Transition::block(ThreadId id, const Action& action, const Served& served) {
  tell<event::Blocked>(id, action.call, action.line);
  thread(id).wait = served.until ? Wait::blocked : Wait::blocked_for_ever;
  thread(id).due = served.until.value_or(Moment{});
  if (served.awaits_call) state_.blocked.push_back(id);
  tell_changes();
  judge(id, served);
}

void Transition::answer(ThreadId id, const Action& action, Served served) {
  Thread& caller = thread(id);
  caller.reply = std::move(served.reply).value_or(Reply{});
  if (recorder_ != nullptr) {
    const bool was_blocked = caller.wait == Wait::blocked || caller.wait == Wait::blocked_for_ever;
    caller.reply =
        recorder_->tell_answer({id, action.call, std::move(caller.reply), action.line, was_blocked});
  }
  tell_changes();
  judge(id, served);
  if (cut_on_answer_) partition(id.client, caller.server);
  const bool cut_off = !process(id.client).reaches(caller.server);
  const ReplyFate fate = std::exchange(caller.fate, ReplyFate::arrives);
  if (fate == ReplyFate::lost || cut_off) {
    caller.reply = {};
    wait_for(id, Wait::lost, scenario_.timeout);
    tell<event::ReplyLost>(id, cut_off);
  } else if (fate == ReplyFate::delayed) {
    wait_for(id, Wait::reply_delayed, scenario_.timeout);
    tell<event::ReplyDelayed>(id);
  } else {
    wait_for(id, Wait::receiving, scenario_.latency);
  }
}

void Transition::judge(ThreadId id, const Served& served) {
  if (state_.phase > Phase::open) note_call(id, served);
  if (served.violated.empty()) return;
  for (const Property property : kProperties) {
    const bool has_victim = property == Property::lost_update || property == Property::foreign_release;
    if (served.violated.has(property)) violate(property, id, has_victim ? served.victim : std::nullopt);
  }
}

void Transition::fail(ThreadId id, const Action& action, const std::string& cause) {
  tell<event::Failed>(id, action.call, cause, action.line);
  std::erase(state_.blocked, id);
  thread(id).reply = Reply::failure(cause);
  thread(id).fate = ReplyFate::arrives;
  wait_for(id, Wait::receiving, scenario_.latency);
}

// Redis ends a blocked call as soon as its clock reaches the limit, before any command of that instant.
bool Transition::has_given_up(ThreadId id) {
  return is_timed_by_redis(id) && time_.in_order(thread(id).due, time_.now());
}

bool Transition::is_timed_by_redis(ThreadId id) {
  return thread(id).wait == Wait::blocked && call_of(id).call.service == Service::redis;
}

// Each is tried again after every step, which does nothing unless it can now be answered.
void Transition::serve_blocked() {
  for (std::size_t place = 0; place < state_.blocked.size();) {
    const ThreadId id = state_.blocked[place++];
    const Action& action = call_of(id);
    if (has_given_up(id)) continue;
    Served served = serve(sender_of(id, action), action.call, action.line, false);
    // A list that has been replaced by some other type wakes nobody.
    if (!served.reply || served.reply->kind == Reply::Kind::error) continue;
    std::erase(state_.blocked, id);
    answer(id, action, std::move(served));
    place = 0;
  }
}

// The node is dying. A reply that it has sent still arrives.
void Transition::drop_connections(NodeId dead) {
  std::erase_if(state_.in_flight,
                [&](const RequestInFlight& request_in_flight) { return request_in_flight.node == dead; });
  const std::vector<Session> sessions = std::exchange(node(dead).memory, {}).sessions;
  each_thread([&](ThreadId id) {
    Thread& caller = thread(id);
    Connection& connection = caller.connections.at(index(dead));
    connection.lose();
    connection.severed = connection.severed || std::ranges::count(sessions, id, &Session::owner) > 0;
    if (!caller.calling() || caller.server != dead) return;
    caller.orphaned = caller.wait == Wait::sending;
    if (caller.orphaned) return;
    const Action& action = call_of(id);
    connection.severed = connection.severed && action.call.service != Service::redis;
    fail(id, action, kConnectionLost);
  });
}

}  // namespace locklab
