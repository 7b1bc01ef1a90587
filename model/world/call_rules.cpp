// The way of a call: it reaches its server or fails, it may block, and its reply sets out.
#include <algorithm>

#include "model/servers/shop/calls.hpp"
#include "model/support/error.hpp"
#include "model/support/unrepresentable.hpp"
#include "model/world/faults.hpp"

namespace locklab {

namespace {

// Strangers and outsiders use only Redis. What the calling code asks of the shop takes no longer for what
// they have bought.
bool is_blind_to_strangers(const Call& call) {
  if (call.service != Service::shop) return false;
  const shop::Statement statement = shop::statement_of(call.words);
  const auto* read = std::get_if<shop::ReadStock>(&statement);
  const auto* sale = std::get_if<shop::Sell>(&statement);
  return (read != nullptr && !read->fence) || (sale != nullptr && !sale->fence);
}

}  // namespace

Sender Transition::sender_of(ThreadId id, const Action& action) {
  const Thread& caller = thread(id);
  const bool is_tested =
      state_.phase == Phase::turns || (state_.phase == Phase::recovery && is_newcomer(id.client));
  return {.thread = id,
          .connection = id,
          .request = {id.client, caller.request, action.releasing && !action.acquiring && !holds_lock(id)},
          .deal = caller.deal,
          .acquiring = action.acquiring,
          .releasing = action.releasing,
          .continues = action.continues,
          .silent = process(id.client).is_silent_to(caller.server),
          .tested = is_tested && (action.acquiring || caller.want == Want::looked)};
}

void Transition::execute(ThreadId id, bool cut_reply) {
  const Action& action = call_of(id);
  thread(id).fault_ends.reset();
  Sender sender = sender_of(id, action);
  sender.time_is_up = thread(id).wait == Wait::blocked;
  if (sender.time_is_up) {
    std::erase(state_.blocked, id);
  } else if (!reaches_server(id, action)) {
    return;
  }
  Served served = serve(sender, action.call, action.line);
  served.reply ? answer(id, action, std::move(served), cut_reply) : block(id, action, served);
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
  // An orphan was on the wire and is lost, or it had not left yet and may reach the new server.
  std::optional<std::string_view> refusal = kConnectionLost;
  if (orphaned && time_.draw(0, 1) == 0) {
    ask(caller.server, [&](auto& server, auto&) { server.on_call_lost(id, action.call); });
  } else {
    refusal = ask(caller.server, [&](auto& server, auto& context) {
      return server.turn_away(action.call, sender_of(id, action), context);
    });
  }
  if (!refusal) return true;
  fail(id, action, *refusal);
  return false;
}

Served Transition::serve(const Sender& sender, const Call& call, int line) {
  if (sender.releasing) context_.exercised.add(Property::foreign_release);
  servers_.has_outsiders = state_.has_outsiders(context_.approximation);
  if ((context_.approximation.strangers || servers_.has_outsiders) && !is_redis(call.server()) &&
      !is_blind_to_strangers(call))
    throw Unrepresentable{.obstacle = Obstacle::exact_value, .line = line};
  servers_.line = line;
  servers_.tests_liveness = state_.phase > Phase::open;
  try {
    return ask(call.server(),
               [&](auto& server, CallContext& context) { return server.serve(call, sender, context); });
  } catch (DesignMistake& mistake) {
    mistake.line = line;
    throw;
  } catch (Unrepresentable& refusal) {
    refusal.line = line;
    throw;
  }
}

void Transition::block(ThreadId id, const Action& action, const Served& served) {
  if (recorder_ != nullptr) tell<event::Blocked>(id, as_served(action.call, served), action.line);
  thread(id).wait = served.until ? Wait::blocked : Wait::blocked_for_ever;
  thread(id).due = served.until.value_or(Moment{});
  if (served.awaits_call) state_.blocked.push_back(id);
  tell_changes();
  judge_call(id, served);
}

void Transition::answer(ThreadId id, const Action& action, Served served, bool cut_reply) {
  Thread& caller = thread(id);
  caller.reply = std::move(served.reply).value_or(Reply{});
  if (recorder_ != nullptr) {
    const bool was_blocked = caller.blocked();
    caller.reply = recorder_->tell_answer(
        {id, as_served(action.call, served), std::move(caller.reply), action.line, was_blocked});
  }
  tell_changes();
  judge_call(id, served);
  if (cut_reply) cut_off(*this, id.client, caller.server);
  const bool is_cut_off = !process(id.client).reaches(caller.server);
  const ReplyFate fate = std::exchange(caller.fate, ReplyFate::arrives);
  if (fate == ReplyFate::lost || is_cut_off) {
    caller.reply = {};
    wait_for(id, Wait::lost, scenario_.timeout);
    tell<event::ReplyLost>(id, is_cut_off);
  } else if (fate == ReplyFate::delayed) {
    wait_for(id, Wait::reply_delayed, scenario_.timeout);
    caller.fault_ends = end_of_fault(time_.now() + scenario_.latency + served.late_by);
    tell<event::ReplyDelayed>(id);
  } else {
    wait_for(id, Wait::receiving, scenario_.latency + served.late_by);
  }
}

void Transition::judge_call(ThreadId id, const Served& served) {
  if (state_.phase > Phase::open) note_call(id, served);
  judge_servers(id);
}

void Transition::time_out(ThreadId id) {
  abandon_call(*this, id);
  const Action& action = call_of(id);
  tell<event::TimedOut>(id, action.call, action.line);
  thread(id).reply = {};
  thread(id).orphaned = false;
  ask(action.call.server(), [&](auto& server, auto&) { server.on_call_lost(id, action.call); });
  ask(action.call.server(),
      [&](auto& server, auto& context) { server.on_time_out(id, action.call, context); });
  judge_servers(id);
  resume(id, Reply::failure("the call timed out"));
}

void Transition::fail(ThreadId id, const Action& action, std::string_view cause) {
  tell<event::Failed>(id, action.call, std::string(cause), action.line);
  std::erase(state_.blocked, id);
  thread(id).reply = Reply::failure(std::string(cause));
  thread(id).fate = ReplyFate::arrives;
  wait_for(id, Wait::receiving, scenario_.latency);
}

// Redis ends a blocked call as soon as its clock reaches the limit, before any command of that instant.
bool Transition::has_given_up(ThreadId id) {
  return is_timed_by_server(id) && time_.in_order(thread(id).due, time_.now());
}

bool Transition::is_timed_by_server(ThreadId id) {
  return thread(id).wait == Wait::blocked && info_of(call_of(id).call.service).times_blocking;
}

// Each is tried again after every step, which does nothing unless it can now be answered.
void Transition::serve_blocked() {
  for (std::size_t place = 0; place < state_.blocked.size();) {
    const ThreadId id = state_.blocked[place++];
    const Action& action = call_of(id);
    if (has_given_up(id)) continue;
    Sender sender = sender_of(id, action);
    sender.again = true;
    Served served = serve(sender, action.call, action.line);
    if (served.freed_others) {
      judge_servers(id);
      place = 0;
    }
    // A list that has been replaced by some other type wakes nobody.
    if (!served.reply || served.reply->kind == Reply::Kind::error) continue;
    std::erase(state_.blocked, id);
    answer(id, action, std::move(served));
    place = 0;
  }
}

}  // namespace locklab
