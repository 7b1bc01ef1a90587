// When the faults of a client may strike, and what they do.
#include <utility>
#include "model/world/faults.hpp"

namespace locklab {
namespace {

// It takes longer than normal work can, by any amount.
void slow_work(Transition& step, ThreadId id) {
  Thread& worker = step.thread(id);
  worker.wait = Wait::working_slowly;
  const Moment lease_on = step.time().now() + step.scenario().lease;
  if (step.approximation().slow_work_by_lease && step.time().in_order(lease_on, worker.due))
    worker.due = lease_on;
  worker.fault_ends = step.end_of_fault(worker.due);
  worker.due = worker.due + Millis{1};
  step.tell<event::WorkSlowed>(id);
}

// Its calls that have not run are lost with it, unless they are delayed. For one to run, the crash strikes a
// moment later.
void crash(Transition& step, ClientId client) {
  Process& process = step.process(client);
  for (std::size_t slot = 0; slot < process.threads.size(); ++slot)
    abandon_call(step, {client, static_cast<std::uint8_t>(slot)});
  step.tell<event::Crashed>(client);
  for (std::size_t slot = 0; slot < process.threads.size(); ++slot)
    step.close_connections({client, static_cast<std::uint8_t>(slot)});
  std::erase_if(step.state().blocked, [&](ThreadId id) { return id.client == client; });
  process.paused = true;
  step.tell_servers_of_silence(client);
  process.cut_off = 0;
  step.retire(client, true);
}

void pause(Transition& step, ClientId client) {
  step.process(client).paused = true;
  step.process(client).resumes_by = step.end_of_fault(step.time().now());
  for (Thread& held : step.process(client).threads) {
    if (timing_of(held, true) != Timing::none) continue;
    // A message is late by no more than the pause.
    if (timing_of(held, false) != Timing::none) held.fault_ends = step.end_of_fault(held.due);
    held.due = {};
  }
  step.tell_servers_of_silence(client);
  step.tell<event::Paused>(client);
}

void unpause(Transition& step, ClientId client) {
  Timeline& time = step.time();
  step.process(client).paused = false;
  step.process(client).resumes_by.reset();
  for (Thread& held : step.process(client).threads) {
    if (held.fault_ends && time.passed(*held.fault_ends)) held.fault_ends = time.now();
    const Timing timing = timing_of(held, false);
    if (timing_of(held, true) == Timing::none) {
      if (timing != Timing::none) held.due = time.now() + step.scenario().latency;
      const std::optional<Moment> latest = std::exchange(held.fault_ends, std::nullopt);
      if (latest && time.in_order(*latest, held.due)) held.due = *latest;
    } else if (timing != Timing::not_before && held.wait != Wait::blocked && time.passed(held.due)) {
      held.due = time.now();
    }
  }
  step.tell_servers_of_silence(client);
  step.tell<event::Resumed>(client);
}

void cancel(Transition& step, ThreadId id) {
  Thread& thread = step.thread(id);
  std::optional<NodeId> closes;
  const bool has_call = thread.calling() || thread.wait == Wait::receiving ||
                        thread.wait == Wait::reply_delayed || thread.wait == Wait::lost;
  if (has_call && step.call_of(id).call.service == Service::redis) {
    closes = thread.server;
    leave_call_running(step, id);
    step.ask(thread.server, [&](auto& server, auto&) { server.on_call_lost(id, step.call_of(id).call); });
  }
  std::erase(step.state().blocked, id);
  thread.reply = {};
  thread.orphaned = false;
  thread.fate = ReplyFate::arrives;
  step.tell<event::Cancelled>(id, closes);
  step.resume(id, cancellation());
}

}  // namespace

void list_work_faults(const Listing& listing, ThreadId id) {
  const Wait wait = listing.process(id.client).threads[id.slot].wait;
  if (wait == Wait::working && listing.may_strike(Fault::slow_work) &&
      listing.scenario.fault_length != Millis{0})
    offer(listing.options, {Move::slow_work, id});
  if ((wait == Wait::working || wait == Wait::working_slowly) && listing.may_strike(Fault::exception))
    offer(listing.options, {Move::raise, id});
}

// Only a Redis command can go on without its sender. Any other call is cancelled once it has run, which comes
// to the same, since it runs before the next. So is a statement that waits in the shop.
void list_cancel(const Listing& listing, ThreadId id) {
  const Process& process = listing.process(id.client);
  if (!listing.may_strike(Fault::cancel) || process.paused || id.slot >= listing.scenario.threads) return;
  const Thread& thread = process.threads[id.slot];
  const bool blocked = thread.blocked();
  const bool unanswered =
      (thread.calling() && !blocked) || thread.wait == Wait::reply_delayed || thread.wait == Wait::lost;
  if ((blocked && thread.server == kShop) || thread.orphaned) return;
  if (unanswered && listing.programs.call(process.program, id.slot).call.service != Service::redis) return;
  if (thread.wait == Wait::sending && (!process.reaches(thread.server) || listing.state.has_earlier_call(id)))
    return;
  offer(listing.options, {Move::cancel, id});
}

void list_client_faults(const Listing& listing, ClientId client) {
  const Process& process = listing.process(client);
  std::vector<Option>& options = listing.options;
  const ThreadId id{client};
  if (process.paused) offer(options, {Move::resume, id}).latest = process.resumes_by;
  list_partitions(listing, client);
  if (listing.state.faults_left == 0 || process.finished()) return;
  // To crash or pause between requests is only to arrive late, or never, unless a session can expire.
  if (process.running() || listing.state.servers.any_has_session(client)) {
    if (listing.may_strike(Fault::crash)) offer(options, {Move::crash, id});
    if (listing.may_strike(Fault::pause) && !process.paused) offer(options, {Move::pause, id});
  }
  if (!listing.may_strike(Fault::client_clock)) return;
  for (const Millis amount : listing.scenario.jumps)
    offer(options, {.move = Move::client_clock, .thread = id, .amount = amount});
  // A rate error belongs to a machine, so it is there before the machine is used.
  if (process.program.node == 0 && process.drift == Drift{})
    offer_drifts(options, {Move::client_drift, id}, listing.scenario.drift);
}

void take_client_fault(Transition& step, const Choice& choice) {
  const ClientId client = choice.thread.client;
  if (is_stroke(choice.move)) step.spend_fault();
  switch (choice.move) {
    case Move::slow_work:
      return slow_work(step, choice.thread);
    case Move::raise:
      step.tell<event::WorkRaised>(choice.thread);
      return step.resume(choice.thread, Reply::failure("work() raised an exception"));
    case Move::crash:
      return crash(step, client);
    case Move::pause:
      return pause(step, client);
    case Move::resume:
      return unpause(step, client);
    case Move::client_clock:
      step.process(client).skew += choice.amount;
      return step.tell<event::ClientClockJumped>(client, choice.amount);
    case Move::client_drift:
      step.process(client).drift = choice.drift;
      return step.tell<event::ClientClockDrifted>(client, choice.drift);
    case Move::cancel:
      return cancel(step, choice.thread);
    default:
      broken("every fault of a client has a rule");
  }
}

}  // namespace locklab
