#include "real/probe/scheduler.hpp"

#include <algorithm>
#include "real/probe/lock_keys.hpp"
#include "sim/run/record.hpp"

namespace locklab::probe {
namespace {

class Scheduler {
 public:
  Scheduler(const Subject& subject, const RunTerms& terms, real::ServerPool& pool)
      : subject_(subject), goals_(terms.goals), most_steps_(terms.most_steps), session_(subject, pool) {
    if (terms.may_oversleep) session_.allow_oversleeping();
  }

  ProbeRun run(const Schedule& schedule) {
    ProbeRun run;
    std::size_t planned = 0;
    try {
      follow(schedule, planned);
      if (!has_met_goals()) session_.end_faults();
      run_until(session_.now() + time_limit(), [&] { return !anybody(&Actor::client); });
      if (goals_.has(Property::stuck)) try_newcomer();
    } catch (const Overrun& overrun) {
      run.cut = true;
      run.waited_outside = overrun.waits_outside;
    }
    run.violated = session_.violated();
    run.overslept = session_.has_overslept();
    run.needs_names = session_.needs_names();
    run.error = session_.error();
    run.waited_outside = run.waited_outside || session_.has_outwaited_lease();
    run.shown_try = shown_try_;
    run.trace = session_.finish();
    run.trace.choices.resize(planned);
    if (last_wait_) run.trace.choices.push_back(*last_wait_);
    return run;
  }

 private:
  template <class Field>
  [[nodiscard]] bool anybody(Field field) const {
    return std::ranges::any_of(
        session_.actors(), [&](const Actor& actor) { return static_cast<bool>(std::invoke(field, actor)); });
  }

  [[nodiscard]] bool has_met_goals() const {
    return std::ranges::all_of(kProperties,
                               [&](Property it) { return !goals_.has(it) || session_.violated().has(it); });
  }

  // Time enough for every lease to end, and for each client to have its turn.
  [[nodiscard]] Millis time_limit() const {
    const Scenario& scenario = subject_.scenario;
    return 2 * scenario.lease + scenario.downtime + scenario.clients * subject_.profile.whole;
  }

  template <class Done>
  void run_until(Instant limit, const Done& done) {
    while (!has_met_goals() && !done() && session_.step(limit)) {
      if (session_.steps() > most_steps_) throw Overrun{};
    }
  }

  void wait_until(Instant at) {
    run_until(at, [&] { return session_.now() >= at; });
    if (!has_met_goals()) session_.skip_to(at);
  }

  void await(const Cue& cue) {
    const int entries = session_.entries();
    run_until(session_.now() + time_limit(), [&] {
      if (cue.anchor < 1 || cue.anchor > subject_.scenario.clients) {
        return session_.entries() > entries || std::ranges::none_of(session_.actors(), [](const Actor& it) {
                 return it.client && !it.paused;
               });
      }
      const Actor& anchor = session_.actor(static_cast<ClientId>(cue.anchor - 1));
      return anchor.moves >= cue.moves || !anchor.client || anchor.paused;
    });
  }

  void follow(const Schedule& schedule, std::size_t& taken) {
    Instant planned{};
    for (const TimedChoice& step : schedule) {
      const Cue cue = Cue::of(step);
      const Millis gap = step.at - std::exchange(planned, step.at);
      const Instant due = session_.now() + gap;
      cue.anchor == Cue::kByTime ? wait_until(due) : await(cue);
      if (has_met_goals()) {
        // Faults end with the schedule, so it must keep the wait in which the violation came.
        last_wait_ = {cue.anchor == Cue::kByTime ? std::max(due, session_.now()) : session_.now(),
                      {Move::look},
                      cue.draws()};
        return;
      }
      taken += session_.take(step.choice, cue) ? 1 : 0;
    }
  }

  // With no client and no key left, a newcomer would be as the program was alone.
  void try_newcomer() {
    const Scenario& scenario = subject_.scenario;
    const std::vector<Entry> keys = session_.nodes().live_keys();
    const bool all_expire =
        std::ranges::all_of(keys, [](const Entry& key) { return key.expires.has_value(); });
    const bool frees_itself = all_expire && !anybody(&Actor::client);
    if (anybody(&Actor::is_inside)) return;

    session_.await_entry();
    if (const std::optional<ClientId> waiter = session_.waiter_for_ever())
      return session_.give_up_on(*waiter);
    if (newcomers_keep_key_alive()) return session_.give_up_on(waiter_);
    if (frees_itself || session_.has_had_entry()) return;
    shown_try_.reset();
    // The second wait is also for the other keys, and the last for deadlines that are stored as values.
    const bool is_stuck = stays_blocked(scenario.lease, subject_.program().keys) &&
                          stays_blocked(scenario.lease, {}) && stays_blocked(std::chrono::days{365}, {});
    if (is_stuck) session_.give_up_on(waiter_);
  }

  // A report shows only the start of the first try, so after that the clients may oversleep.
  bool stays_blocked(Millis wait, const std::optional<Words>& awaited_keys) {
    const bool busy = subject_.program().real_time ||
                      anybody([](const Actor& it) { return it.client && it.tries.count == 0; });
    Instant ready = session_.now();
    for (const Entry& key : session_.nodes().live_keys()) {
      if (is_lock_key(awaited_keys, key.key))
        ready = std::max(ready, KnownTimeline::instant(key.expires.value_or(Moment{})));
    }
    ready = busy ? std::min(ready, session_.now() + time_limit()) + subject_.scenario.lease : ready + wait;
    session_.doze_until(ready);
    wait_until(ready);
    const Actor& actor = send_newcomer();
    session_.allow_oversleeping();
    if (session_.has_had_entry()) return false;
    if (actor.client || (actor.has_asked && (!actor.failure.empty() || is_anything_in_the_way())))
      return true;
    // It had nothing to buy. Only one who is still asking can be stuck.
    const std::vector<Actor>& all = session_.actors();
    const auto asking = std::ranges::find_if(all, &Actor::is_asking);
    waiter_ = static_cast<ClientId>(asking - all.begin());
    return asking != all.end();
  }

  const Actor& send_newcomer() {
    constexpr int kExactSteps = 1'000;
    most_steps_ = std::numeric_limits<int>::max();
    waiter_ = static_cast<ClientId>(subject_.scenario.clients);
    if (!shown_try_) shown_try_ = session_.events().size();
    session_.take({Move::arrive, {waiter_}});
    const Actor& actor = session_.actor(waiter_);
    run_until(session_.now() + time_limit(), [&, first = session_.steps()] {
      if (session_.steps() - first > kExactSteps) session_.allow_oversleeping();
      return session_.has_had_entry() || !actor.client;
    });
    return actor;
  }

  // The lock is not as the program left it when it ran alone, or one who never got in has left a key.
  bool is_anything_in_the_way() {
    std::set<std::string> suspects;
    std::set<ClientId> entered;
    ClientId sender{};
    for (const Event& event : session_.events()) {
      if (const auto* entry = std::get_if<event::Entered>(&event.what)) entered.insert(entry->thread.client);
      if (const auto* answered = std::get_if<event::Answered>(&event.what)) sender = answered->thread.client;
      const auto* change = std::get_if<event::KeyChanged>(&event.what);
      if (change != nullptr && !entered.contains(sender) && !subject_.leftovers.contains(change->key))
        suspects.insert(change->key);
    }
    const auto is_lock = [&](const std::string& key) { return is_lock_key(subject_.program().keys, key); };
    return subject_.program().keys == Words{} || std::ranges::any_of(subject_.leftovers, is_lock) ||
           std::ranges::any_of(session_.nodes().live_keys(),
                               [&](const Entry& it) { return is_lock(it.key) || suspects.contains(it.key); });
  }

  Instant lock_expiry() {
    Instant last{};
    for (const Entry& key : session_.nodes().live_keys()) {
      if (is_lock_key(subject_.program().keys, key.key))
        last = std::max(last, KnownTimeline::instant(key.expires.value_or(Moment{})));
    }
    return last;
  }

  // Each comes before a dead holder's key has expired, is refused, and gives it a new lease.
  bool newcomers_keep_key_alive() {
    constexpr int kNewcomers = 6;
    for (int count = 0; count < kNewcomers; ++count) {
      const Instant before = lock_expiry();
      if (before <= session_.now() || anybody(&Actor::client)) return false;
      wait_until(session_.now() + (before - session_.now()) / 2);
      send_newcomer();
      if (session_.has_had_entry() || lock_expiry() < before + subject_.scenario.lease / 4) return false;
    }
    return true;
  }

  const Subject& subject_;
  Properties goals_;
  int most_steps_;
  Session session_;
  ClientId waiter_{};
  std::optional<std::size_t> shown_try_;
  std::optional<TimedChoice> last_wait_;
};

// One newcomer's first tries stand for all.
void shorten_tries(std::vector<Event>& events, std::size_t shown_try, const Profile& profile) {
  const auto arrival = events.begin() + static_cast<std::ptrdiff_t>(shown_try);
  const auto to_enter =
      std::ranges::count_if(profile.before_commands, [&](auto moves) { return moves < profile.entry; });
  std::int64_t steps_left = to_enter + std::min<std::int64_t>(to_enter + 1, 6);
  const auto end = std::find_if(arrival + 1, events.end() - 1, [&](const Event& event) {
    steps_left -= is_step(event) ? 1 : 0;
    return steps_left < 0 || std::holds_alternative<event::Arrived>(event.what);
  });
  events.back().at = (end - 1)->at;
  events.erase(end, events.end() - 1);
}

}  // namespace

ProbeRun run_schedule(const Subject& subject, const Schedule& schedule, const RunTerms& terms,
                      real::ServerPool& pool) {
  return Scheduler(subject, terms, pool).run(schedule);
}

Trace shown_trace(const ProbeRun& run, std::optional<Property> property, const Subject& subject,
                  const real::ServerPool& pool) {
  Trace trace = run.trace;
  if (property) end_at_violation(trace, *property);
  if (property == Property::stuck && run.shown_try)
    shorten_tries(trace.events, *run.shown_try, subject.profile);
  number_lanes(trace, subject.profile.holders > 1);
  trace.ran_on = {pool.stats().name, pool.stats().server};
  return trace;
}

}  // namespace locklab::probe
