#include "sim/check/merged_step.hpp"

#include <algorithm>

#include "sim/check/sleep_set.hpp"
#include "sim/run/run.hpp"

namespace locklab::checking {
namespace {

// Whether test(server) is true of a server that notices a partition as soon as it begins.
bool any_that_listens(const World& world, const auto& test) {
  return std::ranges::any_of(kServices, [&](const ServiceInfo& it) {
    return it.server && test(*it.server) && (it.heartbeats || (it.drops_silent && world.is_entangled()));
  });
}

// A partition whose length is bounded may have to end while no call feels it.
bool is_felt_at_once(const Choice& choice, const ModelContext& context) {
  return !context.idle_cost &&
         (choice.move == Move::partition || (choice.move == Move::heal && !context.scenario.fault_length));
}

class Merger {
 public:
  Merger(World& world, LocalWorld& time, const ModelContext& context, const Reductions& reductions,
         MergedStep& merged)
      : world_(world), time_(time), context_(context), reductions_(reductions), merged_(merged) {}

  void take(const Choice& choice, bool is_due, bool deliver_reply) {
    const ThreadId thread = choice.thread;
    const bool of_partition = is_felt_at_once(choice, context_);
    if (!reductions_.partial_order || !(of_partition || is_thread_move(choice.move)) ||
        world_.client(thread.client).slots() > 1) {
      step(choice);
      if (choice.move == Move::cut_replica) split_at_once(choice);
      return;
    }
    const bool was_blocked = world_.client(thread.client).wait_of(0) == Wait::blocked;
    if (of_partition) {
      feel_partition_at_once(choice);
    } else if (choice.move != Move::execute) {
      run_call_at_once(choice, is_due);
    } else {
      step(choice);
    }
    const bool replied = merged_.steps.back().choice.move == Move::execute && is_alone(thread) &&
                         world_.client(thread.client).wait_of(0) == Wait::receiving;
    // A cancel may strike a reply as it travels, and that of a call which timed out may be late.
    const bool may_differ = world_.may_strike(Fault::cancel) || was_blocked || may_pause_briefly();
    if (deliver_reply && replied && !may_differ && !may_lose_reply(thread.client))
      deliver_reply_at_once(thread);
  }

  void take_idle_call(ThreadId thread) {
    const ClientView client = world_.client(thread.client);
    const NodeId node = client.server_of(0);
    merged_.hides_runs = true;
    if (!is_alone(thread) || world_.has_pending_calls() ||
        may_be_disturbed(thread.client, set_of(part_of(node))))
      return;
    time_.forbid_branches(true);
    time_.look_ahead(client.due_of(0) - context_.scenario.latency, client.due_of(0));
    time_.pretend_empty(node);
    step({Move::execute, thread});
    time_.unload(node);
    deliver_reply_at_once(thread);
    time_.forbid_branches(false);
  }

 private:
  void step(const Choice& choice) {
    const MoveForm& form = form_of(choice.move);
    merged_.steps.push_back({choice, time_.now(), SIZE_MAX});
    merged_.counts |= form.runs_call || is_stroke(choice.move) || form.follows_fault || form.optional;
    if (choice.move == Move::execute)
      merged_.reached = server_rank(world_.client(choice.thread.client).server_of(choice.thread.slot));
    merged_.violated |= world_.apply(choice, time_);
    merged_.steps.back().draws_end = time_.draws();
  }

  // Whether a pause may yet cost the client its connection, and the reply with it. A list is only a reading,
  // so to lose that is as if the call had failed before it ran.
  [[nodiscard]] bool may_lose_reply(ClientId id) const {
    const ClientView client = world_.client(id);
    return info_of(client.server_of(0)).heartbeats && world_.may_strike(Fault::pause) &&
           client.reply_of(0).kind != Reply::Kind::array;
  }

  // Where such a pause falls decides how late the process can be.
  [[nodiscard]] bool may_pause_briefly() const {
    return context_.scenario.fault_length && world_.may_strike(Fault::pause);
  }

  // Whether no sibling can notice when the thread's own code runs.
  [[nodiscard]] bool is_alone(ThreadId thread) const {
    const ClientView client = world_.client(thread.client);
    return world_.phase() == Phase::open && client.slots() == 1 && !client.is_paused();
  }

  // Whether a fault may yet come between the sending of the client's call and its running.
  [[nodiscard]] bool may_be_disturbed(ClientId client, PartSet by_servers = kServerParts) const {
    const NodeId server = world_.client(client).server_of(0);
    if (world_.has_earlier_call({client}) || world_.may_strike(Fault::cancel) || may_pause_briefly())
      return true;
    return world_.may_strike(Fault::lost_reply) || world_.may_strike(Fault::delay) ||
           world_.may_cut_off(client) || (is_redis(server) && world_.node_may_die(by_servers));
  }

  // A reading taken ahead of time lets the next call run before it, which only the abstraction may allow.
  [[nodiscard]] bool clock_was_safe_to_read(int times_before, bool ahead) const {
    return world_.symbols().times_added == times_before ||
           ((context_.scenario.latency == Millis{0} || (ahead && reductions_.abstraction)) &&
            !world_.may_strike(Fault::pause) && !world_.may_strike(Fault::client_clock));
  }

  // Whether it matters just when a hold begins and ends.
  [[nodiscard]] bool is_watched() const {
    return context_.scenario.properties.has(Property::invariant) || context_.idle_cost;
  }

  [[nodiscard]] std::vector<Hold> holds_of(ClientId client) const {
    const std::span<const Hold> holds = world_.client(client).holds();
    return {holds.begin(), holds.end()};
  }

  // Clients may stay with the old master, so only a WAIT or a further fault can tell how long the split took
  // to come.
  void split_at_once(Choice cut) {
    if (!reductions_.partial_order || context_.approximation.tracks_writes || world_.has_faults_left() ||
        is_watched() || context_.scenario.fault_length)
      return;
    cut.move = Move::split;
    step(cut);
  }

  // See can_wait. After a partition has ended, a further fault might strike the call.
  void feel_partition_at_once(const Choice& choice) {
    const ClientView before = world_.client(choice.thread.client);
    const bool is_sending =
        before.wait_of(0) == Wait::sending && !world_.has_earlier_call({choice.thread.client});
    const NodeId called = is_sending ? before.server_of(0) : NodeId{};
    const bool feels_it_first = is_sending && !any_that_listens(world_, [&](NodeId server) {
                                  return server == called || !before.reaches(server);
                                });
    step(choice);
    if (feels_it_first && is_alone(choice.thread) &&
        (choice.move == Move::heal ? !world_.has_faults_left() : choice.node == called))
      step({Move::execute, choice.thread});
  }

  // Code that only sends a call might as well have run just before the call does. To leave the critical
  // section that late hides no overlap, but to enter it would. Nor could a dying node then lose the call.
  void run_call_at_once(const Choice& choice, bool is_due) {
    const ThreadId thread = choice.thread;
    if (context_.scenario.latency > Millis{0} && (is_due || is_message(choice.move))) return step(choice);
    const std::vector<Hold> before = holds_of(thread.client);
    step(choice);
    if (!is_alone(thread) || world_.client(thread.client).wait_of(0) != Wait::sending) return;
    const std::vector<Hold> holds = holds_of(thread.client);
    const bool entered = !holds.empty() && holds != before;
    if (entered || may_be_disturbed(thread.client) || (is_watched() && holds.size() != before.size())) return;
    if (clock_was_safe_to_read(0, false)) step({Move::execute, thread});
  }

  // A reply might as well be dealt with first, at whatever time it will arrive, unless the code that it
  // resumes leaves the critical section, starts a thread, begins an exact sleep, or ends where a server would
  // feel it.
  void deliver_reply_at_once(ThreadId thread) {
    const int symbolic_times = world_.symbols().times_added;
    const bool watched = is_watched();
    const bool judged = watched || context_.scenario.properties.has(Property::double_hold);
    const std::vector<Hold> held = judged ? holds_of(thread.client) : std::vector<Hold>();
    const bool entangled = world_.is_entangled();
    time_.look_ahead(time_.now(), time_.now() + context_.scenario.latency);
    step({Move::receive, thread});
    time_.come_back();
    const ClientView client = world_.client(thread.client);
    const bool left = std::ranges::any_of(
        held, [&](const Hold& hold) { return std::ranges::count(client.holds(), hold) == 0; });
    const bool sleeps = client.wait_of(0) == Wait::sleeping;
    const bool felt = (entangled && !client.is_running()) ||
                      (watched && !std::ranges::equal(client.holds(), held)) || world_.last_step().release;
    merged_.hides_runs =
        left || sleeps || felt || client.slots() > 1 || !clock_was_safe_to_read(symbolic_times, true);
  }

  World& world_;
  LocalWorld& time_;
  const ModelContext& context_;
  const Reductions& reductions_;
  MergedStep& merged_;
};

}  // namespace

MergedStep take_merged(const Choice& choice, bool is_due, bool deliver_reply, World& world, LocalWorld& time,
                       const ModelContext& context, const Reductions& reductions) {
  MergedStep merged;
  try {
    Merger(world, time, context, reductions, merged).take(choice, is_due, deliver_reply);
  } catch (const DesignMistake&) {
    merged.mistaken = true;
  }
  merged.guesses = world.symbols().guesses;
  return merged;
}

MergedStep take_idle_call(ClientId client, World& world, LocalWorld& time, const ModelContext& context,
                          const Reductions& reductions) {
  MergedStep merged;
  try {
    Merger(world, time, context, reductions, merged).take_idle_call({client});
  } catch (const DesignMistake&) {
    merged.hides_runs = true;  // the call is taken as any other, and fails then
  } catch (const LocalWorld::WouldBranch&) {
    merged.hides_runs = true;
  }
  merged.guesses = world.symbols().guesses;
  return merged;
}

// A partition from a Redis node might as well begin or end just when a call would feel it.
bool can_wait(const Choice& choice, const World& world, const ModelContext& context,
              const Reductions& reductions) {
  if (!is_felt_at_once(choice, context) || !reductions.partial_order) return false;
  const ClientView client = world.client(choice.thread.client);
  const auto concerns = [&](NodeId server) {
    return choice.move == Move::heal ? !client.reaches(server) : server == choice.node;
  };
  return !any_that_listens(world, concerns) && !client.any_slot([&](std::size_t slot) {
    return client.is_calling(slot) && concerns(client.server_of(slot));
  });
}

}  // namespace locklab::checking
