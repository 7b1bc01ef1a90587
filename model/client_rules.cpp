// What happens when a client's code runs: requests begin and end, threads wait, locks are held.
#include <algorithm>

#include "model/answers.hpp"
#include "model/transition.hpp"

namespace locklab {

void Transition::arrive(ThreadId id) {
  Thread& slot = thread(id);
  if (!is_newcomer(id.client)) --slot.rounds_left;
  slot.request = process(id.client).requests_begun++;
  state_.next_turn.reset();
  tell<event::Arrived>(id, is_newcomer(id.client));
  resume(id, start_request());
}

void Transition::receive(ThreadId id) {
  const Reply reply = std::exchange(thread(id).reply, {});
  tell<event::Received>(id, reply);
  resume(id, reply);
}

void Transition::wake(ThreadId id) {
  tell<event::Woke>(id);
  resume(id, {});
}

void Transition::finish_work(ThreadId id) {
  tell<event::WorkEnded>(id);
  resume(id, {});
}

void Transition::resume(ThreadId id, const Reply& input) {
  Process& client = process(id.client);
  thread(id).wait = Wait::sibling;
  thread(id).due = {};
  Answers answers(state_, client, id.client, time_);
  for (const Action& action : stage_.programs.resume(client.program, id.slot, input, answers)) {
    take_action(id.client, action);
  }
  while (std::ssize(client.threads) > scenario_.threads && !client.threads.back().alive())
    client.threads.pop_back();
  if (id.client != kSetupClient && client.finished()) client = {};
}

void Transition::take_action(ClientId client, const Action& action) {
  const ThreadId id{client, action.slot};
  const auto wait_until = [&](Wait wait, Millis span) {
    thread(id).wait = wait;
    thread(id).due = time_.now() + span;
  };
  switch (action.kind) {
    case Action::Kind::call:
      tell<event::Sent>(id, action.call, action.line);
      return wait_until(Wait::sending, scenario_.latency);
    case Action::Kind::sleep:
      tell<event::Slept>(id, action.duration, action.line);
      wait_until(!action.has_mutex && is_idle(id) ? Wait::dozing : Wait::sleeping, action.duration);
      if (action.span) thread(id).due = later_by(thread(id).due, *action.span, state_, time_);
      return;
    case Action::Kind::work:
      tell<event::WorkBegan>(id, action.line);
      return wait_until(Wait::working, scenario_.work);
    case Action::Kind::ready:
      return wait_until(Wait::sleeping, Millis{0});
    case Action::Kind::spawn: {
      const ThreadId parent{client, action.parent};
      std::vector<Thread>& threads = process(client).threads;
      if (threads.size() <= id.slot) threads.resize(id.slot + 1);
      thread(id) = {.wait = Wait::sibling, .request = thread(parent).request};
      return tell<event::Spawned>(id, parent, action.line);
    }
    case Action::Kind::end:
      return end_thread(id, action.text);
    case Action::Kind::enter:
      return enter(id, action.text);
    case Action::Kind::refuse:
      tell<event::Refused>(id);
      if (is_newcomer(client)) state_.newcomer_refused = true;
      if (state_.phase == Phase::turns && action.first_try) violate(Property::no_progress, id);
      return;
    case Action::Kind::leave:
      std::erase(process(client).holds, Hold{thread(id).request, action.text});
      return tell<event::Left>(id, action.text);
    case Action::Kind::log:
      return tell<event::Logged>(id, action.text, action.line);
  }
}

// Whether the thread could as well not have arrived yet, so that it may oversleep.
bool Transition::is_idle(ThreadId id) {
  const Process& client = process(id.client);
  const RequestId request = request_of(id);
  const auto serves_request = [&](const Thread& other) {
    return other.alive() && other.request == request.serial;
  };
  if (id.slot >= scenario_.threads || std::ranges::count_if(client.threads, serves_request) > 1) return false;
  if (std::ranges::find(client.holds, request.serial, &Hold::request) != client.holds.end()) return false;
  for (const Node& node : state_.nodes) {
    for (const Entry& entry : node.keys.entries) {
      if (entry.writer == request && !(entry.expires && time_.passed(*entry.expires))) return false;
    }
  }
  return true;
}

void Transition::enter(ThreadId id, const std::string& key) {
  tell<event::Entered>(id, key);
  for (std::size_t rival = 0; rival < state_.processes.size(); ++rival) {
    const std::vector<Hold>& holds = state_.processes[rival].holds;
    if (std::ranges::find(holds, key, &Hold::key) != holds.end()) {
      violate(Property::double_hold, id, static_cast<ClientId>(rival));
    }
  }
  process(id.client).holds.push_back({thread(id).request, key});
  if (is_newcomer(id.client)) state_.phase = Phase::served;
}

void Transition::end_thread(ThreadId id, const std::string& error) {
  thread(id) = {.rounds_left = thread(id).rounds_left};
  tell<event::Ended>(id, error);
  if (id.slot >= scenario_.threads) return;
  // A newcomer that never asked for the lock, say because all is sold, was not kept from it.
  if (is_newcomer(id.client) && !std::exchange(state_.newcomer_refused, false)) state_.phase = Phase::served;
  if (state_.phase == Phase::turns) pass_turn();
}

void Transition::pass_turn() {
  const bool more = std::ranges::any_of(state_.processes, [](const Process& client) {
    return std::ranges::any_of(client.threads, [](const Thread& slot) { return slot.rounds_left > 0; });
  });
  if (more) {
    state_.next_turn = time_.now();
  } else {
    state_.phase = Phase::served;
  }
}

}  // namespace locklab
