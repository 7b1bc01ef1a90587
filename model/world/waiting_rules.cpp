// Who waits for the lock, and what counts as getting it: what the monitors of liveness are fed
// (docs/world.md).
#include "model/properties/no_progress.hpp"
#include "model/world/transition.hpp"

namespace locklab {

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
  if (!lacks_another) stuck().see(observed::Granted{});
  judge_late_newcomer();
  if (!context_.several_locks) state_.phase = Phase::served;
}

void Transition::note_refusal(ThreadId id, bool first_try) {
  step_.refusal = true;
  if (is_newcomer(id.client)) stuck().see(observed::Refused{});
  const std::optional<Violation> violation = NoProgress::see(observed::Refused{first_try});
  if (state_.phase == Phase::turns && violation) violate(*violation, id);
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
  if (is_worker && looker.want == Want::nothing && stuck().answer == Stuck::Answer::none)
    looker.want = Want::looked;
}

// To be granted one lock after another was refused is success only if the request then gets to its business.
void Transition::note_business(ThreadId id) {
  if (is_newcomer(id.client) && thread(id).want == Want::nothing && holds_lock(id))
    stuck().see(observed::Granted{});
}

void Transition::note_call(ThreadId id, const Served& served) {
  if (served.met_lock) note_look(id);
  if (state_.phase == Phase::turns) {
    if (const auto violation = served.outwaited ? NoProgress::see(observed::Outwaited{}) : std::nullopt)
      violate(*violation, id);
  } else if (is_newcomer(id.client)) {
    // What it writes to Redis with nobody else about is looked for when its request ends.
    if (served.wrote &&
        (!is_redis(thread(id).server) || state_.any_process(Trait::running, scenario_.clients)))
      state_.newcomer.wrote = true;
    if (thread(id).server == kShop) note_business(id);
    note_effort(id, {.setbacks = served.reply ? 0 : 1, .calls = 1});
  } else if (state_.phase == Phase::recovery && served.wrote && process(id.client).wants_lock() &&
             !stuck().is_late()) {
    state_.phase = Phase::served;  // a race, which shows nothing
  }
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
  const Customer buyer = customer_of(request_of(id), ending.deal, scenario_);
  const bool may_buy = state_.servers.shop().orders_for(buyer.product) < scenario_.stock &&
                       (buyer.user == 0 || state_.servers.shop().orders_by(buyer) == 0);
  if (ending.want != Want::looked || has_heir || !may_buy) return;
  tell<event::Refused>(id);
  note_refusal(id, true);
}

void Transition::note_progress(ThreadId id) {
  // A newcomer's progress is to be served, which it is not if it goes on to be refused another lock.
  step_.progress = step_.progress || !is_newcomer(id.client);
}

}  // namespace locklab
