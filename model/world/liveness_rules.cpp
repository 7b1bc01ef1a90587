// Who waits for the lock, what counts as progress, and the newcomers who test it (docs/world.md).
#include <algorithm>

#include "model/world/transition.hpp"

namespace locklab {
namespace {

bool has_keys(const State& state, ClientId client) {
  const auto is_its = [&](RequestId writer) { return writer.client == client; };
  return std::ranges::any_of(state.nodes, [&](const Node& node) {
    return std::ranges::any_of(node.keys.entries, [&](const Entry& entry) {
      return is_its(entry.writer) || std::ranges::any_of(entry.members, is_its, &Member::writer);
    });
  });
}

}  // namespace

std::optional<Property> World::awaited() const {
  if (state_.phase == Phase::turns) return Property::no_progress;
  if (state_.phase == Phase::aftermath) return Property::stuck;
  return std::nullopt;
}

// Where requests take turns, only the end of one is progress, and no loop has that.
bool World::makes_progress() const { return state_.phase != Phase::turns && notes_.progress; }

bool World::keeps_waiting() const {
  return state_.phase == Phase::turns || notes_.refusal || state_.somebody_wants_lock();
}

bool World::is_deadlocked(std::span<const Option> options) const {
  return options.empty() && awaited() && (state_.phase == Phase::turns || state_.somebody_wants_lock());
}

// One who waits already tests the lock as well as a newcomer would. And newcomers come one at a time, so the
// last one's threads must have ended, unless they never will.
bool World::admits_newcomer() const {
  const auto is_over = [](const Thread& thread) {
    return !thread.alive() || thread.wait == Wait::sibling || thread.wait == Wait::blocked_for_ever;
  };
  return !state_.somebody_wants_lock() && (state_.newcomer.steps_left_over == kMostStepsLeftOver ||
                                           std::ranges::all_of(state_.processes.back().threads, is_over));
}

ThreadId World::waiter() const {
  for (std::size_t client = 0; client < state_.processes.size(); ++client) {
    const std::vector<Thread>& threads = state_.processes[client].threads;
    for (std::uint8_t slot = 0; slot < threads.size(); ++slot) {
      const bool has_turn = slot < scenario().threads && threads[slot].alive();
      if ((state_.phase == Phase::turns && has_turn) || threads[slot].want != Want::nothing)
        return {static_cast<ClientId>(client), slot};
    }
  }
  return {static_cast<ClientId>(state_.processes.size() - 1)};
}

void Transition::take_turns() {
  state_.phase = Phase::turns;
  state_.faults_left = 0;
  state_.next_turn = time_.now();
}

// The thread is ending. If its request has not asked for the lock, another of its threads may yet.
void Transition::note_end(ThreadId id) {
  const Thread& ending = thread(id);
  if (state_.phase <= Phase::open || (ending.want != Want::arrived && ending.want != Want::looked)) return;
  bool has_heir = false;
  for (Thread& sibling : process(id.client).threads) {
    if (&sibling == &ending || !sibling.alive() || sibling.request != ending.request) continue;
    has_heir = true;
    if (sibling.want == Want::nothing && (state_.phase == Phase::turns || ending.want == Want::looked))
      sibling.want = ending.want;
  }
  // To see that the lock is taken, and so not to ask, is to be refused. To have nothing to buy is not.
  const Customer buyer{request_of(id), static_cast<std::uint8_t>(user_of(ending, scenario_)),
                       static_cast<std::uint8_t>(product_of(ending, scenario_))};
  const bool may_buy = state_.shop.orders_for(buyer.product) < scenario_.stock &&
                       (buyer.user == 0 || state_.shop.orders_by(buyer) == 0);
  if (ending.want != Want::looked || has_heir || !may_buy) return;
  tell<event::Refused>(id);
  note_refusal(id, true);
}

void Transition::note_progress(ThreadId id) {
  // A newcomer's progress is to be served, which it is not if it goes on to be refused another lock.
  notes_.progress = notes_.progress || !is_newcomer(id.client);
}

bool Transition::uses_lock(ThreadId id) {
  const Thread& it = thread(id);
  if (!it.alive()) return false;
  return id.slot < scenario_.threads || it.want != Want::nothing || holds_lock(id) ||
         ((it.calling() || it.wait == Wait::receiving) && call_of(id).releasing);
}

// A request has its turn until it has ended, and so has any worker's use of the lock.
void Transition::pass_turn() {
  bool in_use = state_.next_turn.has_value();
  each_thread([&](ThreadId id) { in_use = in_use || uses_lock(id); });
  if (in_use) return;
  const bool more = std::ranges::any_of(state_.processes, [](const Process& client) {
    return std::ranges::any_of(client.threads, [](const Thread& slot) { return slot.rounds_left > 0; });
  });
  if (more) {
    state_.next_turn = time_.now();
  } else {
    state_.phase = Phase::served;
  }
}

// Requests that have yet to arrive never do, and a newcomer stands ready.
void Transition::end_faults(Phase test) {
  state_.phase = test;
  state_.faults_left = 0;
  for (std::size_t place = 0; place < state_.processes.size(); ++place) {
    const auto client = static_cast<ClientId>(place);
    if (process(client).cut_off != 0) heal(client);
    for (Thread& slot : process(client).threads) {
      slot.rounds_left = 0;
      slot.fate = ReplyFate::arrives;
    }
    // One that has crashed has no threads, but may have a session that has yet to expire.
    if (!process(client).threads.empty() && process(client).finished()) retire(client);
  }
  state_.processes.push_back({.threads = std::vector<Thread>(scenario_.threads)});
  thread(newcomer()).rounds_left = 1;
  if (scenario_.deals() > 1) thread(newcomer()).deal = time_.draw(0, scenario_.deals() - 1);
}

void Transition::note_want(ThreadId id, Want want) {
  if (scenario_.properties.has(Property::stuck) || state_.phase == Phase::turns) thread(id).want = want;
}

void Transition::note_grant(ThreadId id, bool lacks_another) {
  thread(id).want = Want::nothing;
  for (Thread& sibling : process(id.client).threads) {
    if (sibling.want != Want::asked && sibling.request == thread(id).request) sibling.want = Want::nothing;
  }
  if (!is_newcomer(id.client)) {
    if (state_.phase == Phase::recovery) state_.phase = Phase::served;
    return;
  }
  if (!lacks_another) state_.newcomer.answer = Newcomer::Answer::granted;
  judge_late_newcomer();
  if (!context_.several_locks) state_.phase = Phase::served;
}

void Transition::note_refusal(ThreadId id, bool first_try) {
  notes_.refusal = true;
  if (is_newcomer(id.client)) state_.newcomer.answer = Newcomer::Answer::refused;
  if (state_.phase == Phase::turns && first_try) violate(Property::no_progress, id);
  note_effort(id, {.setbacks = 1});
}

// Any thread of a request that has yet to ask may see for it that the lock is taken.
void Transition::note_look(ThreadId id) {
  Thread& looker = thread(id);
  for (Thread& sibling : process(id.client).threads) {
    if (sibling.want == Want::arrived && sibling.request == looker.request) sibling.want = Want::looked;
  }
  const bool is_worker =
      is_newcomer(id.client) && !thread(newcomer()).alive() && thread(newcomer()).rounds_left == 0;
  if (is_worker && looker.want == Want::nothing && state_.newcomer.answer == Newcomer::Answer::none)
    looker.want = Want::looked;
}

// To be granted one lock after another was refused is success only if the request then gets to its business.
void Transition::note_business(ThreadId id) {
  if (is_newcomer(id.client) && thread(id).want == Want::nothing && holds_lock(id))
    state_.newcomer.answer = Newcomer::Answer::granted;
}

void Transition::note_call(ThreadId id, const Served& served) {
  if (served.met_lock) note_look(id);
  if (state_.phase == Phase::turns) {
    if (served.outwaited) violate(Property::no_progress, id);
  } else if (is_newcomer(id.client)) {
    // What it writes to Redis with nobody else about is looked for when its request ends.
    const auto others = std::span(state_.processes).first(scenario_.clients);
    if (served.wrote && (thread(id).server >= kZooKeeper || std::ranges::any_of(others, &Process::running)))
      state_.newcomer.wrote = true;
    if (thread(id).server == kShop) note_business(id);
    note_effort(id, {.setbacks = served.reply ? 0 : 1, .calls = 1});
    if (served.outwaited) turn_newcomer_away();
  } else if (state_.phase == Phase::recovery && served.wrote && process(id.client).wants_lock() &&
             !state_.newcomer.rivals_until) {
    state_.phase = Phase::served;  // a race, which shows nothing
  }
}

// After the newcomer's code has run. One that never asks, say because all is sold, was not kept from the
// lock.
void Transition::follow_newcomer(ClientId client) {
  Process& guest = process(client);
  Thread& slot = thread(newcomer());
  if (state_.phase == Phase::served || slot.alive() || guest.wants_lock()) return;
  const Newcomer::Answer answer = std::exchange(state_.newcomer.answer, Newcomer::Answer::none);
  if (answer == Newcomer::Answer::refused && state_.phase == Phase::recovery) return turn_newcomer_away();
  if (answer == Newcomer::Answer::refused) slot.rounds_left = 1;
  if (state_.newcomer.rivals_until) return;
  if (answer == Newcomer::Answer::granted || guest.finished()) {
    state_.phase = Phase::served;
  } else if (!guest.running()) {
    replace_newcomer();
  } else if (slot.rounds_left > 0) {
    state_.newcomer.steps_left_over = std::min(state_.newcomer.steps_left_over + 1, kMostStepsLeftOver);
  }
}

// Its process exits. The next can have the same tokens and user if nothing remembers them.
void Transition::replace_newcomer() {
  Process& guest = process(newcomer().client);
  for (std::uint8_t slot = 0; slot < guest.threads.size(); ++slot) {
    const ThreadId id{newcomer().client, slot};
    if (!thread(id).alive()) continue;
    std::erase(state_.blocked, id);
    end_thread(id, {});
  }
  guest.threads.resize(scenario_.threads);
  guest.holds.clear();
  guest.program = {};
  guest.monotonic_origin.reset();
  state_.newcomer.steps_left_over = 0;
  state_.newcomer.wrote = state_.newcomer.wrote || has_keys(state_, newcomer().client);
  if (!state_.newcomer.wrote) guest.tokens_made = guest.requests_begun = 0;
}

}  // namespace locklab
