// What happens when a client's code runs: requests begin and end, threads wait, locks are held.
#include <algorithm>

#include "model/world/answers.hpp"
#include "model/world/transition.hpp"

namespace locklab {

void Transition::take_thread_move(const Choice& choice) {
  const ThreadId id = choice.thread;
  switch (choice.move) {
    case Move::arrive:
      return arrive(id);
    case Move::execute:
      return execute(id);
    case Move::receive:
      return receive(id);
    case Move::time_out:
      return time_out(id);
    case Move::wake:
      tell<event::Woke>(id);
      return resume(id, {});
    case Move::finish_work:
      return finish_work(id);
    default:
      broken("every move of a thread has a rule");
  }
}

void Transition::arrive(ThreadId id) {
  if (id == newcomer() && state_.has_outsiders(context_.approximation)) outlast_outsiders();
  if (id == newcomer() && process(id.client).running()) replace_newcomer();
  Thread& slot = thread(id);
  --slot.rounds_left;
  note_want(id, Want::arrived);
  slot.request = process(id.client).requests_begun++;
  if (context_.sights.meets(kSightsOfRequests) && !is_newcomer(id.client))
    state_.history.add(request_of(id), slot.deal);
  state_.next_turn.reset();
  tell<event::Arrived>(id, is_newcomer(id.client), scenario_.user_of(slot.deal),
                       scenario_.product_of(slot.deal) + 1);
  resume(id, start_request());
}

void Transition::receive(ThreadId id) {
  const Reply reply = std::exchange(thread(id).reply, {});
  tell<event::Received>(id, reply);
  resume(id, reply);
}

void Transition::finish_work(ThreadId id) {
  tell<event::WorkEnded>(id);
  if (holds_lock(id)) note_progress(id);
  note_business(id);
  resume(id, {});
}

void Transition::resume(ThreadId id, const Reply& input) {
  Process& client = process(id.client);
  thread(id).wait = Wait::sibling;
  thread(id).due = {};
  thread(id).fault_ends.reset();
  thread(id).server = {};
  Answers answers(state_, scenario_, client, id.client, time_, open_times_);
  for (const Action& action : context_.programs.resume(client.program, id.slot, input, answers)) {
    take_action(id.client, action);
  }
  while (std::ssize(client.threads) > scenario_.threads && !client.threads.back().alive())
    client.threads.pop_back();
  if (state_.phase == Phase::turns) pass_turn();
  if (is_newcomer(id.client)) return follow_newcomer(id.client);
  if (id.client != kSetupClient && client.finished()) retire(id.client);
}

void Transition::take_action(ClientId client, const Action& action) {
  const ThreadId id{client, static_cast<std::uint8_t>(action.slot)};
  switch (action.kind) {
    case Action::Kind::call:
      // Programs that merge processes keep a call's words only with the process.
      if (recorder_ != nullptr) tell<event::Sent>(id, call_of(id).call, action.line);
      thread(id).server = action.call.server();
      return wait_for(id, Wait::sending, scenario_.latency);
    case Action::Kind::sleep:
      tell<event::Slept>(id, action.duration, action.line);
      wait_for(id, may_oversleep(id, action) ? Wait::dozing : Wait::sleeping, action.duration);
      if (action.span || action.duration > Millis{0}) note_effort(id, {.setbacks = 1});
      if (action.span) thread(id).due = state_.symbols.later_by(thread(id).due, *action.span, time_);
      return;
    case Action::Kind::work:
      tell<event::WorkBegan>(id, action.line);
      return wait_for(id, Wait::working, scenario_.work);
    case Action::Kind::ready:
      return wait_for(id, Wait::sleeping, Millis{0});
    case Action::Kind::spawn: {
      const ThreadId parent{client, static_cast<std::uint8_t>(action.parent)};
      std::vector<Thread>& threads = process(client).threads;
      if (threads.size() <= id.slot) threads.resize(id.slot + 1);
      thread(id) = {.wait = Wait::sibling, .deal = thread(parent).deal, .request = thread(parent).request};
      return tell<event::Spawned>(id, parent, action.line);
    }
    case Action::Kind::end:
      return end_thread(id, action.text);
    case Action::Kind::enter:
      tell<event::Entered>(id, action.text, action.shared);
      if (RequestRecord* record = state_.history.find(request_of(id))) record->entered = true;
      return observe(observed::Entered{{request_of(id), action.shared, action.text, action.shown}}, id);
    case Action::Kind::ask:
      return note_want(id, Want::asked);
    case Action::Kind::grant:
      return note_grant(id, action.lacks_another);
    case Action::Kind::refuse:
      tell<event::Refused>(id);
      return note_refusal(id, action.first_try);
    case Action::Kind::release:
      return begin_release(id);
    case Action::Kind::leave:
      observe(observed::Left{request_of(id), action.text}, id);
      left_ = true;
      if (thread(id).want == Want::nothing) note_progress(id);
      return tell<event::Left>(id, action.text);
    case Action::Kind::log:
      return tell<event::Logged>(id, action.text, action.line);
    case Action::Kind::breach:
      broken("only an invariant is breached");
  }
}

// An idle thread could nearly as well not have arrived yet. Any other mostly invents failures by
// oversleeping.
bool Transition::may_oversleep(ThreadId id, const Action& sleep) {
  const Approximation& approximation = context_.approximation;
  if (approximation.oversleeps == Approximation::Oversleep::never ||
      approximation.exact_sleeps.contains(sleep.line))
    return false;
  if (approximation.oversleeps == Approximation::Oversleep::always) return id.slot < scenario_.threads;
  if (sleep.has_mutex) return false;
  const Process& client = process(id.client);
  const RequestId request = request_of(id);
  const auto serves_request = [&](const Thread& other) {
    return other.alive() && other.request == request.serial;
  };
  if (id.slot >= scenario_.threads || std::ranges::count_if(client.threads, serves_request) > 1) return false;
  if (holds_lock(id)) return false;
  bool has_something = false;
  ask_about(id.client, [&](auto& server, auto&) {
    has_something = has_something || server.keeps_for(id, request, time_);
  });
  return !has_something;
}

// From here on, what the request wrote belongs to nobody.
void Transition::begin_release(ThreadId id) {
  if (id.client == kSetupClient || !scenario_.properties.has(Property::foreign_release)) return;
  ask_about(id.client,
            [&](auto& server, auto&) { step_.release = server.on_release(request_of(id)) || step_.release; });
}

void Transition::close_connections(ThreadId id) {
  ask_about(id.client, [&](auto& server, ServerContext& context) { server.on_thread_end(id, context); });
  judge_servers(id);
}

void Transition::tell_servers_of_silence(ClientId client) {
  ask_about(client, [&](auto& server, ServerContext& context) {
    server.on_silence(client, process(client).is_silent_to(context.id), context);
  });
}

void Transition::retire(ClientId client, bool crashed) {
  if (process(client).cut_off != 0) tell<event::Healed>(client);
  process(client) = {};
  for (RequestRecord& record : state_.history.requests) {
    if (record.id.client == client && record.stage == RequestRecord::Stage::running)
      record.stage = RequestRecord::Stage::crashed;
  }
  observe(observed::Exited{client}, {client});
  ask_about(client, [&](auto& server, ServerContext& context) { server.on_exit(client, crashed, context); });
}

void Transition::end_thread(ThreadId id, const std::string& error) {
  note_end(id);
  if (RequestRecord* record = id.slot < scenario_.threads ? state_.history.find(request_of(id)) : nullptr) {
    record->stage = error.empty() ? RequestRecord::Stage::returned : RequestRecord::Stage::raised;
    record->error = error;
    if (context_.sights.has(Sight::threads)) record->ended_at = time_.now();
  }
  Thread& slot = thread(id);
  const int dealt_on = (slot.deal + scenario_.clients * scenario_.threads) % scenario_.deals();
  const int next_deal = id == newcomer() ? slot.deal : slot.rounds_left > 0 ? dealt_on : 0;
  slot = {.deal = static_cast<std::uint16_t>(next_deal), .rounds_left = slot.rounds_left};
  close_connections(id);
  tell<event::Ended>(id, error);
}

}  // namespace locklab
