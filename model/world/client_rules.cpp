// What happens when a client's code runs: requests begin and end, threads wait, locks are held.
#include <algorithm>

#include "model/properties/crowding.hpp"
#include "model/world/answers.hpp"
#include "model/world/transition.hpp"

namespace locklab {
namespace {

void drop_hold(Process& process, std::uint16_t request, const std::string& key) {
  std::erase_if(process.holds, [&](const Hold& hold) { return hold.request == request && hold.key == key; });
}

bool has_written(RequestId request, const Entry& entry) {
  const auto is_own = [&](RequestId writer) { return writer.is(request); };
  return is_own(entry.writer) || std::ranges::any_of(entry.members, is_own, &Member::writer);
}

}  // namespace

void Transition::arrive(ThreadId id) {
  if (id == newcomer() && process(id.client).running()) replace_newcomer();
  Thread& slot = thread(id);
  --slot.rounds_left;
  note_want(id, Want::arrived);
  slot.request = process(id.client).requests_begun++;
  state_.next_turn.reset();
  tell<event::Arrived>(id, is_newcomer(id.client), user_of(slot, scenario_), product_of(slot, scenario_) + 1);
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
  if (holds_lock(id)) note_progress(id);
  note_business(id);
  resume(id, {});
}

void Transition::resume(ThreadId id, const Reply& input) {
  Process& client = process(id.client);
  thread(id).wait = Wait::sibling;
  thread(id).due = {};
  thread(id).server = {};
  Answers answers(state_, scenario_, client, id.client, time_);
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
      tell<event::Sent>(id, action.call, action.line);
      thread(id).server = action.call.server();
      return wait_for(id, Wait::sending, scenario_.latency);
    case Action::Kind::sleep:
      tell<event::Slept>(id, action.duration, action.line);
      wait_for(id, may_oversleep(id, action) ? Wait::dozing : Wait::sleeping, action.duration);
      if (action.span || action.duration > Millis{0}) note_effort(id, {.setbacks = 1});
      if (action.span) thread(id).due = later_by(thread(id).due, *action.span, state_, time_);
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
      return enter(id, action);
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
      drop_hold(process(client), thread(id).request, action.text);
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
  for (const Node& node : state_.nodes) {
    for (const Entry& entry : node.keys.entries) {
      if (has_written(request, entry) && !(entry.expires && time_.passed(*entry.expires))) return false;
    }
  }
  const auto is_own = [&](const Znode& znode) { return znode.writer == request; };
  return std::ranges::count(state_.shop.transactions, id, &Transaction::thread) == 0 &&
         std::ranges::count(state_.shop.locks, request, &LockRow::writer) == 0 &&
         std::ranges::none_of(state_.zookeeper.znodes, is_own);
}

void Transition::enter(ThreadId id, const Action& action) {
  const std::string& key = action.text;
  tell<event::Entered>(id, key, action.shared);
  drop_hold(process(id.client), thread(id).request, key);
  Crowding crowding(action.shared, scenario_.holders);
  for (std::size_t rival = 0; rival < state_.processes.size(); ++rival) {
    for (const Hold& hold : state_.processes[rival].holds) {
      if (hold.key == key && crowding.clashes_with(hold.shared))
        violate(Property::double_hold, id, static_cast<ClientId>(rival));
    }
  }
  process(id.client).holds.push_back({thread(id).request, action.shared, key, action.shown});
}

// From here on, what the request wrote belongs to nobody.
void Transition::begin_release(ThreadId id) {
  if (id.client == kSetupClient || !scenario_.properties.has(Property::foreign_release)) return;
  const auto give_up = [this, request = request_of(id)](RequestId& writer) {
    if (writer == request) writer.released = notes_.release = true;
  };
  for (Node& server : state_.nodes) {
    server.each_keyspace([&](Keyspace& keys) {
      for (Entry& entry : keys.entries) {
        give_up(entry.writer);
        for (Member& member : entry.members) give_up(member.writer);
      }
    });
  }
  for (LockRow& row : state_.shop.locks) give_up(row.writer);
  for (Znode& znode : state_.zookeeper.znodes) give_up(znode.writer);
}

void Transition::close_connections(ThreadId id) {
  for (Node& server : state_.nodes)
    std::erase_if(server.memory.sessions, [&](const Session& session) { return session.owner == id; });
  if (state_.shop.roll_back(id)) tell<event::RolledBack>(id);
}

// The process will never run again.
void Transition::retire(ClientId client) {
  if (process(client).cut_off != 0) tell<event::Healed>(client);
  process(client) = {};
  for (std::size_t place = 0; place < state_.nodes.size(); ++place) {
    std::erase_if(state_.nodes[place].memory.subscriptions, [&](const Subscription& it) {
      if (it.owner.client == client)
        tell<event::Unsubscribed>(it.owner, static_cast<NodeId>(place), it.channel);
      return it.owner.client == client;
    });
  }
  state_.zookeeper.forget(client);
}

void Transition::end_thread(ThreadId id, const std::string& error) {
  note_end(id);
  Thread& slot = thread(id);
  const int dealt_on = (slot.deal + scenario_.clients * scenario_.threads) % scenario_.deals();
  const int next_deal = id == newcomer() ? slot.deal : slot.rounds_left > 0 ? dealt_on : 0;
  slot = {.deal = static_cast<std::uint16_t>(next_deal), .rounds_left = slot.rounds_left};
  close_connections(id);
  tell<event::Ended>(id, error);
}

}  // namespace locklab
