#include "model/world.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/lua/exact_programs.hpp"
#include "model/transition.hpp"

namespace locklab {
namespace {

// The ends of the range that the clock faults promise: more than the lease, and at most twice the lease.
std::array<Millis, 2> clock_jumps(const Scenario& scenario) {
  return {scenario.lease + Millis{1}, 2 * scenario.lease};
}

Move move_after(Wait wait) {
  switch (wait) {
    case Wait::sending:
    case Wait::blocked:
      return Move::execute;
    case Wait::receiving:
      return Move::receive;
    case Wait::sleeping:
    case Wait::dozing:
      return Move::wake;
    case Wait::working:
    case Wait::working_slowly:
      return Move::finish_work;
    case Wait::nothing:
    case Wait::sibling:
    case Wait::blocked_for_ever:
      break;
  }
  broken("only a wait with a time ends by a choice of its own");
}

}  // namespace

Stage::Stage(const Design& design, const Scenario& bounds)
    : scenario(bounds), own_programs(exact_programs(design, bounds)), programs(*own_programs) {}

World::World(Stage& stage, Timeline& time, Narrator* narrator) : stage_(&stage) {
  const Scenario& bounds = stage.scenario;
  state_.faults_left = bounds.faults.empty() ? 0 : bounds.budget;
  state_.nodes.resize(bounds.nodes);
  state_.shop.stock = bounds.stock;
  Transition(state_, stage, time, narrator).run_setup();
  const Thread request_slot{.rounds_left = static_cast<std::uint16_t>(bounds.rounds)};
  state_.processes.assign(bounds.clients,
                          Process{.threads = std::vector<Thread>(bounds.threads, request_slot)});
}

void World::enabled(std::vector<Option>& options) const {
  options.clear();
  if (state_.phase == Phase::served) return;
  for (std::size_t client = 0; client < state_.processes.size(); ++client) {
    for (std::size_t slot = 0; slot < state_.processes[client].threads.size(); ++slot) {
      list_thread({static_cast<ClientId>(client), static_cast<std::uint8_t>(slot)}, options);
    }
  }
  if (state_.phase != Phase::fresh && state_.phase != Phase::open) return;
  for (int client = 0; client < scenario().clients; ++client)
    list_client_faults(static_cast<ClientId>(client), options);
  for (int node = 0; node < scenario().nodes; ++node) list_node_faults(static_cast<NodeId>(node), options);
  const Properties asked = scenario().properties;
  if (state_.phase == Phase::fresh && asked.has(Property::no_progress))
    options.push_back({{Move::take_turns}});
  if (asked.has(Property::stuck) && calm()) options.push_back({{Move::newcomer}});
}

void World::list_thread(ThreadId id, std::vector<Option>& options) const {
  const Process& process = state_.processes[index(id.client)];
  const Thread& thread = process.threads[id.slot];
  if (!thread.alive()) {
    const bool is_its_turn = state_.phase != Phase::turns || state_.next_turn;
    if (thread.rounds_left > 0 && !process.paused && is_its_turn) {
      options.push_back({{Move::arrive, id}, std::nullopt, state_.next_turn});
    }
    return;
  }
  const Timing timing = timing_of(thread, process.paused);
  if (timing == Timing::none || timing == Timing::compared) return;
  Option& option = options.emplace_back(Option{{move_after(thread.wait), id}});
  if (timing != Timing::deadline) option.earliest = thread.due;
  if (timing != Timing::not_before) option.latest = thread.due;
  if (thread.wait == Wait::working && may_strike(Fault::slow_work))
    options.push_back({{Move::slow_work, id}});
}

void World::list_client_faults(ClientId client, std::vector<Option>& options) const {
  const Process& process = state_.processes[index(client)];
  const ThreadId id{client};
  if (process.paused) options.push_back({{Move::resume, id}});
  if (state_.faults_left == 0 || process.finished()) return;
  // To crash or pause between requests is only to arrive late, or never.
  if (process.running()) {
    if (may_strike(Fault::crash)) options.push_back({{Move::crash, id}});
    if (may_strike(Fault::pause) && !process.paused) options.push_back({{Move::pause, id}});
  }
  if (!may_strike(Fault::client_clock)) return;
  for (const Millis amount : clock_jumps(scenario())) {
    options.push_back({{.move = Move::client_clock, .thread = id, .amount = amount}});
  }
}

void World::list_node_faults(NodeId id, std::vector<Option>& options) const {
  const Node& node = state_.nodes[index(id)];
  const bool failing_over = !node.lagging.empty();
  for (std::uint8_t replica = 0; replica < scenario().replicas; ++replica) {
    if (failing_over ? !node.lags(replica) : may_strike(Fault::failover)) {
      options.push_back({{.move = Move::lag, .node = id, .replica = replica}});
    }
    if (failing_over) options.push_back({{.move = Move::promote, .node = id, .replica = replica}});
  }
  if (may_strike(Fault::restart)) options.push_back({{.move = Move::restart, .node = id}});
  if (!may_strike(Fault::server_clock)) return;
  for (const Millis amount : clock_jumps(scenario())) {
    options.push_back({{.move = Move::server_clock, .node = id, .amount = amount}});
  }
}

bool World::may_strike(Fault fault) const { return state_.faults_left > 0 && scenario().faults.has(fault); }

// No fault is in progress, and nobody is in the critical section.
bool World::calm() const {
  const auto is_slow = [](const Thread& thread) { return thread.wait == Wait::working_slowly; };
  const auto is_busy = [&](const Process& process) {
    return process.paused || !process.holds.empty() || std::ranges::any_of(process.threads, is_slow);
  };
  return std::ranges::none_of(state_.processes, is_busy) &&
         std::ranges::all_of(state_.nodes, [](const Node& node) { return node.lagging.empty(); });
}

std::optional<Property> World::awaited() const {
  if (state_.phase == Phase::turns) return Property::no_progress;
  if (state_.phase == Phase::aftermath) return Property::stuck;
  return std::nullopt;
}

Properties World::apply(const Choice& choice, Timeline& time, Narrator* narrator) {
  return Transition(state_, *stage_, time, narrator).apply(choice);
}

Properties Transition::apply(const Choice& choice) {
  if (state_.phase == Phase::fresh) state_.phase = Phase::open;
  // clang-format off
  switch (choice.move) {
    case Move::arrive: arrive(choice.thread); break;
    case Move::execute: execute(choice.thread); break;
    case Move::receive: receive(choice.thread); break;
    case Move::wake: wake(choice.thread); break;
    case Move::finish_work: finish_work(choice.thread); break;
    case Move::slow_work: slow_work(choice.thread); break;
    case Move::crash: crash(choice.thread.client); break;
    case Move::pause: pause(choice.thread.client); break;
    case Move::resume: unpause(choice.thread.client); break;
    case Move::lag: lag(choice.node, choice.replica); break;
    case Move::promote: promote(choice.node, choice.replica); break;
    case Move::restart: restart(choice.node); break;
    case Move::client_clock: jump_client_clock(choice.thread.client, choice.amount); break;
    case Move::server_clock: jump_server_clock(choice.node, choice.amount); break;
    case Move::take_turns: take_turns(); break;
    case Move::newcomer: admit_newcomer(); break;
  }
  // clang-format on
  return violated_;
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
    if (wait == Wait::blocked)
      throw DesignMistake("setup() takes no time, so it cannot make a call that blocks");
    if (wait == Wait::sending) execute(id);
    if (wait == Wait::receiving) receive(id);
    if (wait == Wait::sleeping || wait == Wait::dozing || wait == Wait::working) resume(id, {});
  }
  state_.processes.clear();
}

void Transition::take_turns() {
  state_.phase = Phase::turns;
  state_.faults_left = 0;
  state_.next_turn = time_.now();
}

void Transition::admit_newcomer() {
  state_.phase = Phase::aftermath;
  state_.faults_left = 0;
  for (Process& client : state_.processes) {
    for (Thread& slot : client.threads) slot.rounds_left = 0;
    if (client.finished()) client = {};
  }
  state_.processes.push_back({.threads = std::vector<Thread>(scenario_.threads)});
  state_.processes.back().threads.front().rounds_left = 1;
}

void Transition::violate(Property property, ThreadId by, std::optional<ClientId> other) {
  // The newcomer is one client more than the scenario has, so nothing but its own fate is judged.
  if (!scenario_.properties.has(property) || state_.phase == Phase::aftermath || by.client == kSetupClient)
    return;
  violated_.add(property);
  if (narrator_ != nullptr) narrator_->tell_violation({property, by, other});
}

}  // namespace locklab
