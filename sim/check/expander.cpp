#include "sim/check/expander.hpp"

#include <algorithm>

#include "model/support/unrepresentable.hpp"
#include "sim/check/edge_label.hpp"
#include "sim/run/run.hpp"

namespace locklab::checking {

namespace {

// Whether test(server) is true of a server that notices a partition as soon as it begins.
bool any_that_listens(bool entangled, const auto& test) {
  return std::ranges::any_of(kServices, [&](const ServiceInfo& it) {
    return (it.heartbeats || (it.drops_silent && entangled)) && it.server && test(*it.server);
  });
}

}  // namespace

Expander::Expander(const Design& design, const CompiledDesign& compiled, const Scenario& scenario,
                   const Precision& precision, ProgramRegistry& registry)
    : precision_(precision),
      programs_(compiled, scenario, registry, sights_of(design, scenario)),
      context_(design, programs_, scenario,
               {true, precision.reductions.tokens, precision.scripts, precision.waits,
                precision.oversleeps ? Approximation::Oversleep::if_idle : Approximation::Oversleep::never,
                precision.exact_sleeps}) {}

void Expander::start(const Visit& visit) {
  base_zone_.assign_unbounded(1);
  options_.clear();
  do {
    begin();
    base_.emplace(context_, time_);
    world_ = base_;
    finish(visit);
  } while (time_.next_branch());
}

const World& Expander::load(const StateBytes& state) {
  if (!base_) start([](const Successor&) {});
  const ZoneView zone(state.zone);
  base_zone_.assign(zone);
  base_moments_.resize(zone.instants().size());
  std::ranges::transform(zone.instants(), base_moments_.begin(), OpenTimeline::at_instant);
  base_->unpack(state.clients, state.servers, base_moments_);
  return *base_;
}

void Expander::expand(const StateBytes& state, std::optional<Move> only, const Visit& visit,
                      SleepSet sleep_set) {
  load(state).enabled(options_);
  base_entangled_ = base_->is_entangled();
  next_.ordinal = 0;
  if (!only && base_->is_deadlocked(options_)) {
    begin();
    next_.deadlocked = true;
    next_.violated = {base_->awaited().value_or(Property::stuck)};
    return visit(next_);
  }
  for (const Option& option : options_) {
    const Move move = option.choice.move;
    if ((only ? move != *only : begins_test(move)) || sleep_set.has(option.choice)) continue;
    if (!repeats_a_twin(option.choice) && !can_wait(option.choice)) try_option(option, visit);
  }
}

void Expander::try_option(const Option& option, const Visit& visit) {
  option_ = &option;
  do {
    begin();
    if (option.earliest && !time_.assume(*option.earliest, time_.now())) break;
    try {
      if (!take(option, true)) {
        begin();
        if (option.earliest) time_.assume(*option.earliest, time_.now());
        take(option, false);
      }
    } catch (const DesignMistake&) {
      next_.mistaken = true;
    }
    next_.mistaken ? visit(next_) : finish(visit);
    ++next_.ordinal;
  } while (time_.next_branch());
}

// Nothing tells two idle clients apart, so only the first need move.
bool Expander::repeats_a_twin(const Choice& choice) const {
  const std::size_t client = index(choice.thread.client);
  if (!precision_.reductions.symmetry || client == 0 || base_entangled_ ||
      client >= static_cast<std::size_t>(context_.scenario.clients))
    return false;
  const ClientView mover = base_->client(choice.thread.client);
  return !mover.is_running() && mover.is_twin_of(base_->client(static_cast<ClientId>(client - 1)));
}

// A partition from a Redis node might as well begin or end just when a call would feel it.
bool Expander::can_wait(const Choice& choice) const {
  if ((choice.move != Move::partition && choice.move != Move::heal) || !precision_.reductions.partial_order ||
      context_.idle_cost)
    return false;
  const ClientView client = base_->client(choice.thread.client);
  const auto concerns = [&](NodeId server) {
    return choice.move == Move::heal ? !client.reaches(server) : server == choice.node;
  };
  return !any_that_listens(base_entangled_, concerns) && !client.any_slot([&](std::size_t slot) {
    return client.is_calling(slot) && concerns(client.server_of(slot));
  });
}

void Expander::begin() {
  time_.begin(base_zone_, recording_ ? &next_.assumed : nullptr);
  next_.steps.clear();
  next_.counts = false;
  next_.mistaken = false;
  next_.deadlocked = false;
  next_.label.clear();
  next_.violated = {};
  reached_ = 0;
  // The zone has these already, but real times must meet them too.
  for (std::size_t at = 0; recording_ && at < options_.size(); ++at) {
    if (const auto& latest = options_[at].latest) time_.assume(time_.now(), *latest);
  }
}

void Expander::step(const Choice& choice) {
  next_.steps.push_back({choice, time_.now(), SIZE_MAX});
  next_.counts |= form_of(choice.move).runs_call || is_stroke(choice.move) ||
                  form_of(choice.move).follows_fault || form_of(choice.move).optional;
  if (choice.move == Move::execute)
    reached_ = server_rank(world_->client(choice.thread.client).server_of(choice.thread.slot));
  next_.violated |= world_->apply(choice, time_);
  next_.steps.back().draws_end = next_.assumed.draws.size();
}

// Gives false if the reply was delivered at once, and that turned out to hide some runs.
bool Expander::take(const Option& option, bool deliver_reply) {
  world_ = base_;
  step(option.choice);
  if (option.choice.move == Move::cut_replica) split_at_once(option.choice);
  const ThreadId thread = option.choice.thread;
  const bool of_partition =
      (option.choice.move == Move::partition || option.choice.move == Move::heal) && !context_.idle_cost;
  if (!precision_.reductions.partial_order || !(of_partition || is_thread_move(option.choice.move)) ||
      !is_alone(thread))
    return true;
  if (base_->client(thread.client).slots() > 1) return true;
  if (of_partition) {
    feel_partition_at_once(option.choice);
  } else if (option.choice.move != Move::execute) {
    run_call_at_once(option);
  }
  const bool replied = next_.steps.back().choice.move == Move::execute &&
                       world_->client(thread.client).wait_of(0) == Wait::receiving;
  // A cancel may strike a reply as it travels, and that of a call which timed out may be late.
  const bool may_differ =
      world_->may_strike(Fault::cancel) || base_->client(thread.client).wait_of(0) == Wait::blocked;
  return !deliver_reply || !replied || may_differ || may_lose_reply(thread.client) ||
         deliver_reply_at_once(thread);
}

// Whether a pause may yet cost the client its connection, and the reply with it. A list is only a reading, so
// to lose that is as if the call had failed before it ran.
bool Expander::may_lose_reply(ClientId id) const {
  const ClientView client = world_->client(id);
  return info_of(client.server_of(0)).heartbeats && world_->may_strike(Fault::pause) &&
         client.reply_of(0).kind != Reply::Kind::array;
}

// Whether no sibling can notice when the thread's own code runs.
bool Expander::is_alone(ThreadId thread) const {
  const ClientView client = world_->client(thread.client);
  return world_->phase() == Phase::open && client.slots() == 1 && !client.is_paused();
}

// Whether a fault may yet come between the sending of the client's call and its running.
bool Expander::may_be_disturbed(ClientId client) const {
  const NodeId server = world_->client(client).server_of(0);
  if (world_->has_earlier_call({client}) || world_->may_strike(Fault::cancel)) return true;
  return world_->may_strike(Fault::lost_reply) || world_->may_strike(Fault::delay) ||
         world_->may_cut_off(client) || (is_redis(server) && world_->node_may_die());
}

// A reading taken ahead of time lets the next call run before it, which only the abstraction may allow.
bool Expander::clock_was_safe_to_read(std::size_t times_before, bool ahead) const {
  return world_->symbols().times.size() == times_before ||
         ((context_.scenario.latency == Millis{0} || (ahead && precision_.reductions.abstraction)) &&
          !world_->may_strike(Fault::pause) && !world_->may_strike(Fault::client_clock));
}

// Whether it matters just when a hold begins and ends.
bool Expander::is_watched() const {
  return context_.scenario.properties.has(Property::invariant) || context_.idle_cost;
}

// Clients may stay with the old master, so only a WAIT or a further fault can tell how long the split took to
// come.
void Expander::split_at_once(Choice cut) {
  if (!precision_.reductions.partial_order || context_.approximation.tracks_writes ||
      world_->has_faults_left() || is_watched())
    return;
  cut.move = Move::split;
  step(cut);
}

// See can_wait. After a partition has ended, a further fault might strike the call.
void Expander::feel_partition_at_once(const Choice& choice) {
  const ClientView before = base_->client(choice.thread.client);
  if (before.wait_of(0) != Wait::sending || base_->has_earlier_call({choice.thread.client})) return;
  const NodeId called = before.server_of(0);
  if (any_that_listens(base_entangled_,
                       [&](NodeId server) { return server == called || !before.reaches(server); }))
    return;
  if (choice.move == Move::heal ? !world_->has_faults_left() : choice.node == called)
    step({Move::execute, choice.thread});
}

// Code that only sends a call might as well have run just before the call does. To leave the critical
// section that late hides no overlap, but to enter it would. Nor could a dying node then lose the call.
void Expander::run_call_at_once(const Option& option) {
  const ThreadId thread = option.choice.thread;
  const ClientView client = world_->client(thread.client);
  const std::span<const Hold> holds = client.holds();
  const std::span<const Hold> before = base_->client(thread.client).holds();
  const bool may_run_later =
      context_.scenario.latency == Millis{0} || (!option.latest && !is_message(option.choice.move));
  const bool entered = !holds.empty() && !std::ranges::equal(holds, before);
  if (!may_run_later || client.wait_of(0) != Wait::sending || entered) return;
  if (may_be_disturbed(thread.client) || (is_watched() && holds.size() != before.size())) return;
  if (clock_was_safe_to_read(base_->symbols().times.size(), false)) step({Move::execute, thread});
}

// A reply might as well be dealt with first, at whatever time it will arrive, unless the code that it resumes
// leaves the critical section, starts a thread, begins an exact sleep, or ends where a server would feel it.
bool Expander::deliver_reply_at_once(ThreadId thread) {
  const ClientView client = world_->client(thread.client);
  const std::size_t depth = time_.depth();
  const std::size_t symbolic_times = world_->symbols().times.size();
  const bool watched = is_watched();
  const bool judged = watched || context_.scenario.properties.has(Property::double_hold);
  std::vector<Hold> held;
  if (judged) held.assign(client.holds().begin(), client.holds().end());
  const bool entangled = world_->is_entangled();
  const Millis latency = context_.scenario.latency;
  if (latency > Millis{0}) time_.run_ahead(latency);
  step({Move::receive, thread});
  time_.come_back();
  const bool left = std::ranges::any_of(
      held, [&](const Hold& hold) { return std::ranges::count(client.holds(), hold) == 0; });
  const bool sleeps = client.wait_of(0) == Wait::sleeping;
  const bool felt = (entangled && !client.is_running()) ||
                    (watched && !std::ranges::equal(client.holds(), held)) || world_->last_step().release;
  if (!left && !sleeps && !felt && client.slots() <= 1 && clock_was_safe_to_read(symbolic_times, true))
    return true;
  time_.cut_branches(depth);
  return false;
}

// Progress before any newcomer has left a mark leads to a state that is tested from a root of its own.
bool Expander::rejoins_open_states() const {
  return world_->phase() == Phase::aftermath && world_->makes_progress() &&
         world_->is_untouched_by_newcomers();
}

void Expander::label_edge() {
  EdgeLabel label{.waits = world_->keeps_waiting()};
  // One who dozes would really wake when it is due.
  const auto is_overslept = [this](Moment moment) {
    return std::ranges::any_of(
        options_, [&](const Option& it) { return it.choice.move == Move::wake && it.earliest == moment; });
  };
  const std::vector<StoredMoment>& after = next_.packed.moments;
  for (std::size_t place = 0; place < std::min(base_moments_.size(), EdgeLabel::kMostMoments); ++place) {
    const Moment moment = base_moments_[place];
    if (time_.lead(time_.now(), moment) != kUnbounded || is_overslept(moment))
      label.bounding |= 1ULL << place;
    std::uint64_t& kept_as = label.kept_as.emplace_back();
    for (std::size_t later = 0; later < std::min(after.size(), EdgeLabel::kMostMoments); ++later)
      kept_as |= after[later].moment == moment ? 1ULL << later : 0;
  }
  std::string way;
  put_number(way, option_ - options_.data());
  for (const OpenTimeline::Branch& branch : time_.branches()) {
    if (branch.by_chance) label.draws.push_back({way, branch.taken, branch.count});
    put_number(way, branch.taken);
  }
  label.pack(next_.label);
}

void Expander::finish(const Visit& visit) {
  const bool symmetry = precision_.reductions.symmetry;
  if (symmetry && world_->tells_clients_apart()) throw Unrepresentable{Unrepresentable::Cause::users};
  world_->canonicalize(time_);
  if (symmetry) order_clients(*world_, programs_, time_, next_.order);
  world_->pack(next_.packed, {next_.order, precision_.reductions.tokens});
  // The timings that widening adds have no other order.
  const bool commutes = project() && !time_.widened() && precision_.reductions.partial_order &&
                        !next_.steps.empty() && is_thread_move(next_.steps.front().choice.move) &&
                        !base_entangled_ && !world_->is_entangled();
  next_.sleep_set =
      commutes ? sleep_set_after(*world_, next_.steps.front().choice.thread.client, reached_, next_.order)
               : SleepSet{};
  const std::string_view bytes = next_.packed.bytes;
  next_.state = {bytes.substr(0, next_.packed.servers_at), bytes.substr(next_.packed.servers_at),
                 bytes_of(zone_words_)};
  next_.served = world_->phase() == Phase::served || rejoins_open_states();
  if (!next_.served && base_->awaited() && !world_->makes_progress()) label_edge();
  visit(next_);
}

// Makes the zone of the packed moments. Those that coincide and are used alike share one instant. Gives
// whether all symbolic times are still known exactly.
bool Expander::project() {
  constexpr std::size_t kMostMoments = 250;
  if (next_.packed.moments.size() > kMostMoments)
    throw Unrepresentable{.obstacle = Obstacle::too_many_timers};
  std::vector<Moment>& instants = instants_;
  instants.assign(1, time_.now());
  timings_.assign(1, Timing::none);
  instant_of_.clear();
  for (const auto& [moment, timing] : next_.packed.moments) {
    std::size_t same = 1;
    while (same < instants.size() && (timings_[same] != timing || time_.lead(moment, instants[same]) != 0 ||
                                      time_.lead(instants[same], moment) != 0)) {
      ++same;
    }
    if (same == instants.size()) {
      instants.push_back(moment);
      timings_.push_back(timing);
    }
    instant_of_.push_back(static_cast<std::uint8_t>(same));
  }
  time_.project(instants, zone_);
  const bool exact = zone_.elapse(timings_, precision_.horizon);
  zone_.store(instant_of_, zone_words_);
  return exact;
}

}  // namespace locklab::checking
