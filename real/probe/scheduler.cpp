#include "real/probe/scheduler.hpp"

#include <algorithm>

namespace locklab::probe {
namespace {

class Scheduler {
 public:
  Scheduler(const Subject& subject, Properties goals, real::ServerPool& pool)
      : subject_(subject), goals_(goals), session_(subject.design, subject.scenario, pool) {}

  ProbeRun run(const Schedule& schedule) {
    bool cut = false;
    std::size_t planned = 0;
    try {
      follow(schedule, planned);
      if (!has_met_goals()) session_.end_faults();
      run_until(session_.now() + time_limit(), [&] { return !anybody(&Actor::client); });
      if (goals_.has(Property::stuck)) try_newcomer();
    } catch (const Overrun&) {
      cut = true;
    }
    const Properties violated = session_.violated();
    Trace trace = session_.finish();
    trace.choices.resize(planned);
    if (last_wait_) trace.choices.push_back(*last_wait_);
    return {std::move(trace), violated, cut};
  }

 private:
  template <class Field>
  [[nodiscard]] bool anybody(Field field) const {
    return std::ranges::any_of(session_.actors(),
                               [&](const Actor& actor) { return static_cast<bool>(actor.*field); });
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
    const bool real_time = subject_.design.program->real_time;
    const std::vector<Entry> keys = session_.live_keys();
    const bool all_expire =
        std::ranges::all_of(keys, [](const Entry& key) { return key.expires.has_value(); });
    if (anybody(&Actor::depth) || (all_expire && !anybody(&Actor::client))) return;

    const auto newcomer = static_cast<ClientId>(scenario.clients);
    session_.await_entry();
    // The last wait is for deadlines that are stored as values.
    for (const Millis wait : {scenario.lease, scenario.lease, Millis{std::chrono::days{365}}}) {
      const bool busy = real_time || std::ranges::any_of(session_.actors(), [](const Actor& actor) {
                          return actor.client && actor.idle_tries == 0;
                        });
      Instant ready = session_.now();
      for (const Entry& key : session_.live_keys())
        ready = std::max(ready, KnownTimeline::instant(key.expires.value_or(Moment{})));
      ready = busy ? std::min(ready, session_.now() + time_limit()) + scenario.lease : ready + wait;
      session_.doze_until(ready);
      wait_until(ready);
      session_.take({Move::arrive, {newcomer}});
      run_until(session_.now() + time_limit(),
                [&] { return session_.has_had_entry() || !session_.actor(newcomer).client; });
      if (session_.has_had_entry()) return;
    }
    session_.give_up_on(newcomer);
  }

  const Subject& subject_;
  Properties goals_;
  Session session_;
  std::optional<TimedChoice> last_wait_;
};

}  // namespace

ProbeRun run_schedule(const Subject& subject, const Schedule& schedule, Properties goals,
                      real::ServerPool& pool) {
  return Scheduler(subject, goals, pool).run(schedule);
}

}  // namespace locklab::probe
