#include "model/world/world.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/lua/programs/exact_programs.hpp"
#include "model/world/idle_cost.hpp"
#include "model/world/transition.hpp"

namespace locklab {

ModelContext::ModelContext(const Design& design, const Scenario& bounds, Approximation seen)
    : scenario(bounds),
      approximation(std::move(seen)),
      own_programs(exact_programs(design, bounds)),
      programs(*own_programs),
      idle_cost(measure_idle_cost(design, bounds)) {}

ModelContext::ModelContext(const Design& design, Programs& borrowed, const Scenario& bounds,
                           Approximation seen)
    : scenario(bounds),
      approximation(std::move(seen)),
      programs(borrowed),
      idle_cost(measure_idle_cost(design, bounds)) {}

World::World(ModelContext& context, Timeline& time, EventRecorder* recorder) : context_(&context) {
  const Scenario& bounds = context.scenario;
  state_.faults_left = bounds.faults.empty() ? 0 : bounds.budget;
  state_.nodes.resize(bounds.nodes);
  state_.shop.products.assign(bounds.products, {.stock = bounds.stock});
  Transition(state_, context, time, recorder).run_setup();
  const Thread request_slot{.rounds_left = static_cast<std::uint16_t>(bounds.rounds)};
  state_.processes.assign(bounds.clients,
                          Process{.threads = std::vector<Thread>(bounds.threads, request_slot)});
  for (int dealt = 0; Process & process : state_.processes) {
    for (Thread& slot : process.threads) slot.deal = dealt++ % bounds.deals();
  }
  if (context.idle_cost && bounds.recovery) state_.recovered_at = time.now() + *bounds.recovery;
}

Properties World::apply(const Choice& choice, Timeline& time, EventRecorder* recorder) {
  Transition transition(state_, *context_, time, recorder);
  const Properties violated = transition.apply(choice);
  notes_ = transition.notes();
  return violated;
}

Properties Transition::apply(const Choice& choice) {
  if (state_.phase == Phase::fresh) state_.phase = Phase::open;
  take(choice);
  if (!state_.blocked.empty()) serve_blocked();
  if (scenario_.properties.has(Property::invariant)) judge_invariant();
  if (context_.idle_cost) time_recovery(choice.move);
  return violated_;
}

void Transition::take(const Choice& choice) {
  const ClientId client = choice.thread.client;
  // clang-format off
  switch (choice.move) {
    case Move::arrive: return arrive(choice.thread);
    case Move::execute: return execute(choice.thread);
    case Move::receive: return receive(choice.thread);
    case Move::time_out: return time_out(choice.thread);
    case Move::wake: return wake(choice.thread);
    case Move::finish_work: return finish_work(choice.thread);
    case Move::slow_work: return slow_work(choice.thread);
    case Move::raise: return raise(choice.thread);
    case Move::crash: return crash(client);
    case Move::pause: return pause(client);
    case Move::resume: return unpause(client);
    case Move::client_clock: return jump_client_clock(client, choice.amount);
    case Move::client_drift: return drift_client_clock(client, choice.drift);
    case Move::lag: return lag(choice.node, choice.replica);
    case Move::promote: return promote(choice.node, choice.replica);
    case Move::lag_disk: return lag_disk(choice.node);
    case Move::restart: return restart(choice.node);
    case Move::recover: return recover(choice.node);
    case Move::server_clock: return jump_server_clock(choice.node, choice.amount);
    case Move::server_drift: return drift_server_clock(choice.node, choice.drift);
    case Move::evict: return evict(choice.node);
    case Move::lose_reply: return doom_reply(choice.thread, ReplyFate::lost);
    case Move::delay_reply: return doom_reply(choice.thread, ReplyFate::delayed);
    case Move::delay_request: return delay_request(choice.thread);
    case Move::deliver: return deliver(choice.message);
    case Move::partition: return partition(client, choice.node);
    case Move::cut_reply: cut_on_answer_ = true; execute(choice.thread); cut_on_answer_ = false; return;
    case Move::heal: return heal(client);
    case Move::expire_session: return expire_session(client);
    case Move::setup: broken("setup() has run before any choice");
    case Move::look: return judge_late_newcomer();
    case Move::take_turns: return take_turns();
    case Move::recovery: return test_recovery();
    case Move::newcomer: return end_faults(Phase::aftermath);
  }
  // clang-format on
}

// setup() has the world to itself, and takes no time.
void Transition::run_setup() {
  constexpr int kMostSteps = 2'000;
  const ThreadId first{kSetupClient};
  state_.processes.push_back({.threads = std::vector<Thread>(scenario_.threads)});
  resume(first, start_setup());
  for (int step = 0; thread(first).alive(); ++step) {
    if (step == kMostSteps)
      throw DesignMistake(fmt::format("setup() has not ended after {} steps", kMostSteps));
    const std::size_t slots = process(kSetupClient).threads.size();
    const ThreadId id{kSetupClient, static_cast<std::uint8_t>(step % slots)};
    const Wait wait = thread(id).wait;
    if (wait == Wait::blocked || wait == Wait::blocked_for_ever)
      throw DesignMistake("setup() takes no time, so it cannot make a call that blocks");
    if (wait == Wait::sending) execute(id);
    if (wait == Wait::receiving) receive(id);
    if (wait == Wait::sleeping || wait == Wait::dozing || wait == Wait::working) resume(id, {});
  }
  retire(kSetupClient);
  state_.processes.clear();
}

void Transition::violate(Property property, ThreadId by, std::optional<ClientId> other,
                         const std::string& message) {
  // The newcomer is one client more than the scenario has, so nothing but its own fate is judged.
  if (!scenario_.properties.has(property) || std::ssize(state_.processes) > scenario_.clients) return;
  if (by.client == kSetupClient) return;
  violated_.add(property);
  if (recorder_ != nullptr) recorder_->tell_violation({property, by, other, message});
}

}  // namespace locklab
