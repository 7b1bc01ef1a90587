#include "sim/random/probe_plan.hpp"

#include <algorithm>
#include <random>

#include <utility>
#include "model/support/error.hpp"
#include "model/support/text.hpp"
#include "sim/random/tape.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kSettingNotForProbe{
    "--{0} does not apply to a probe, where the program decides that: leave it out",
    "--{0} 不适用于探测，这由程序自己决定：请去掉它"};

}  // namespace locklab::err

namespace locklab {
namespace {

constexpr Millis kSoon{1};

// With so few runs to spend, most faults strike while the lock is held, and most waits end near a lease's
// end.
class ProbePlanner {
 public:
  ProbePlanner(const Scenario& scenario, const Profile& profile, std::uint64_t seed, std::uint64_t run)
      : scenario_(scenario), profile_(profile), numbers_(tape_of(seed, run).front()), run_(run) {}

  Schedule plan() {
    std::vector<Fault> kinds;
    std::ranges::copy_if(kFaults, std::back_inserter(kinds),
                         [&](Fault kind) { return scenario_.faults.has(kind); });
    const bool calm = kinds.empty() || scenario_.budget == 0 || chance(8);
    arrive({}, {.order = profile_.threads > 1 && chance(70) ? 1 + below(1000) : 0});
    // Only rivals can split several nodes between them.
    if (chance(calm || scenario_.nodes > 1 ? 60 : 25)) add_rival();
    for (std::int64_t struck = 0, all = calm ? 0 : 1 + below(scenario_.budget); struck < all; ++struck)
      strike(kinds[struck == 0 && std::cmp_greater(run_, 2 * kinds.size()) ? run_ % kinds.size()
                                                                           : below(std::ssize(kinds))]);
    while (arrived_ < scenario_.clients) {
      if (chance(50)) add({Move::look}, {}, {Cue::kAtEntry});
      arrive(gap(40), {});
    }
    return tidied(std::move(schedule_));
  }

 private:
  std::int64_t below(std::int64_t bound) {
    return bound > 0 ? static_cast<std::int64_t>(numbers_() % bound) : 0;
  }
  bool chance(int percent) { return below(100) < percent; }
  Millis up_to(Millis longest) { return Millis{below(longest.count() + 1)}; }
  NodeId some_node() { return static_cast<NodeId>(below(scenario_.nodes)); }

  // So often it outlasts the lease.
  Millis gap(int percent) {
    const Millis lease = scenario_.lease;
    if (chance(percent))
      return lease + std::array{Millis{1}, lease / 30, lease / 30, lease / 2, up_to(lease)}.at(below(5));
    return std::array{Millis{}, Millis{}, up_to(profile_.inside), up_to(lease)}.at(below(4));
  }

  void add(Choice choice, Millis wait, Cue cue) {
    schedule_.push_back({(schedule_.empty() ? Instant{} : schedule_.back().at) + wait, choice, cue.draws()});
  }

  void arrive(Millis wait, Cue cue) {
    if (cue.pace == Cue::in_turn && chance(30)) cue.pace = chance(50) ? Cue::first : Cue::slow;
    if (arrived_ < scenario_.clients) {
      add({Move::arrive, {static_cast<ClientId>(arrived_++)}}, wait, cue);
    } else {
      add({Move::look}, wait, cue);
    }
  }

  void add_rival() {
    Cue cue = chance(60) ? Cue{} : Cue{1, below(profile_.entry)};
    if (chance(scenario_.nodes > 1 ? 85 : 50)) cue.pace = Cue::slow + 1 + below(1000);
    arrive({}, cue);
  }

  Cue some_moment(ClientId client) {
    return chance(55) ? Cue{Cue::kAtEntry}
                      : Cue{static_cast<std::int64_t>(index(client)) + 1, 1 + below(profile_.moves)};
  }

  Cue before_some_command(ClientId client) {
    const std::vector<std::int64_t>& all = profile_.before_commands;
    return {static_cast<std::int64_t>(index(client)) + 1, all.empty() ? 0 : all[below(std::ssize(all))]};
  }

  // Another client comes while the fault lasts.
  void go_on(std::optional<Choice> end, int long_percent) {
    arrive(gap(long_percent), {});
    if (!end) return;
    chance(50) ? add(*end, {}, {Cue::kAtEntry}) : add(*end, gap(50), {});
  }

  void strike(Fault kind) {
    const ThreadId victim{static_cast<ClientId>(below(arrived_))};
    switch (kind) {
      case Fault::crash:
        add({Move::crash, victim}, {}, some_moment(victim.client));
        return go_on(std::nullopt, 50);
      case Fault::pause:
        add({Move::pause, victim}, {}, some_moment(victim.client));
        return go_on(Choice{Move::resume, victim}, 75);
      case Fault::lost_reply:
        add({Move::lose_reply, victim}, {}, before_some_command(victim.client));
        return go_on(std::nullopt, 40);
      case Fault::delay:
        add({chance(50) ? Move::delay_request : Move::delay_reply, victim}, {},
            before_some_command(victim.client));
        return go_on(Choice{Move::deliver}, 75);
      case Fault::partition:
        return cut_off(victim);
      case Fault::failover:
        return fail_over(victim.client);
      case Fault::split_brain:
        return split(victim.client);
      default:
        return restart(victim.client);
    }
  }

  void cut_off(ThreadId victim) {
    const NodeId first = some_node();
    add({Move::partition, victim, first}, {}, some_moment(victim.client));
    for (int node = 0; node < scenario_.nodes; ++node) {
      if (static_cast<NodeId>(node) != first && chance(60))
        add({Move::partition, victim, static_cast<NodeId>(node)}, {}, {});
    }
    go_on(Choice{Move::heal, victim}, 75);
  }

  void fail_over(ClientId client) {
    const Choice promotion{
        Move::promote, {}, some_node(), static_cast<std::uint8_t>(below(scenario_.replicas))};
    Choice lag = promotion;
    lag.move = Move::lag;
    const bool late = chance(25);
    add(lag, {}, late ? before_some_command(client) : Cue{});
    add(promotion, {}, some_moment(client));
    go_on(std::nullopt, 10);
  }

  // Those who have arrived stay with the old master.
  void split(ClientId client) {
    const NodeId node = some_node();
    add({Move::cut_replica, {}, node}, {}, chance(25) ? before_some_command(client) : Cue{});
    add({Move::split, {}, node}, {}, chance(30) ? Cue{} : some_moment(client));
    if (chance(70)) return go_on(Choice{Move::demote, {}, node}, 10);
    add({Move::demote, {}, node}, {}, some_moment(client));
    go_on(std::nullopt, 10);
  }

  // An old snapshot brings back what has since been released or counted.
  void restart(ClientId client) {
    const NodeId node = some_node();
    if (scenario_.persistence == Persistence::everysec) add({Move::lag_disk, {}, node}, {}, {});
    if (scenario_.persistence == Persistence::snapshot && chance(50)) {
      add({Move::lag_disk, {}, node}, {}, some_moment(client));
      if (chance(40)) arrive(profile_.whole, {});
      chance(50) ? add({Move::restart, {}, node}, profile_.whole + kSoon, {})
                 : add({Move::restart, {}, node}, {}, some_moment(static_cast<ClientId>(arrived_ - 1)));
    } else {
      add({Move::restart, {}, node}, {}, some_moment(client));
    }
    go_on(std::nullopt, 10);
  }

  const Scenario& scenario_;
  const Profile& profile_;
  std::mt19937_64 numbers_;
  std::uint64_t run_;
  Schedule schedule_;
  int arrived_ = 0;
};

}  // namespace

bool is_probe_setting(std::string_view name) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"clients", "nodes", "replicas", "holders", "lease", "latency",
                                       "timeout", "persistence", "downtime", "budget", "faults", "property"});
  return std::ranges::count(kNames, name) > 0;
}

Settings usual_probe_settings() {
  return {{"faults", "crash,pause,failover"}, {"property", "double-hold,foreign-release,stuck,invariant"}};
}

Scenario probe_scenario(Settings settings) {
  for (const auto& [name, value] : settings) {
    if (!is_probe_setting(name)) throw InputError(err::kSettingNotForProbe(name));
  }
  settings.merge(usual_probe_settings());
  Scenario scenario = make_scenario(settings);
  if (folded(settings.at("faults")) == "all") scenario.faults = faults_of(Driver::probe);
  if (asks_all_properties(settings)) scenario.properties = properties_of(Driver::probe);
  require_faults(Driver::probe, scenario.faults);
  require_properties(Driver::probe, scenario.properties);
  return scenario;
}

Cue Cue::of(const TimedChoice& choice) {
  std::vector<std::int64_t> draws = choice.draws;
  draws.resize(4);
  return {draws[0], draws[1], draws[2], draws[3]};
}

std::vector<std::int64_t> Cue::draws() const {
  std::vector<std::int64_t> all{anchor, moves, pace, order};
  while (!all.empty() && all.back() == 0) all.pop_back();
  return all;
}

std::vector<Schedule> plainest_plans(const Scenario& scenario, Faults faults) {
  using enum Move;
  const std::vector<std::int64_t> at_entry = Cue{Cue::kAtEntry}.draws();
  const Instant late{scenario.lease + std::max(kSoon, scenario.lease / 30)};
  const TimedChoice first{{}, {arrive}};
  const Choice rival = scenario.clients > 1 ? Choice{arrive, {ClientId{1}}} : Choice{look};
  std::vector<Schedule> plans;
  if (faults.has(Fault::pause))
    plans.push_back({first, {{}, {pause}, at_entry}, {late, rival}, {late, {resume}, at_entry}});
  if (faults.has(Fault::crash)) plans.push_back({first, {{}, {crash}, at_entry}});
  if (faults.has(Fault::failover))
    plans.push_back({first, {{}, {lag}}, {{}, {promote}, at_entry}, {{}, rival}});
  if (faults.has(Fault::split_brain))
    plans.push_back({first, {{}, {cut_replica}}, {{}, {split}, at_entry}, {{}, rival}});
  if (faults.has(Fault::restart)) plans.push_back({first, {{}, {restart}, at_entry}, {{}, rival}});
  plans.push_back({first, {{}, rival, at_entry}});
  return plans;
}

// The plainest come early, since what they find needs no shrinking.
Schedule probe_plan(const Scenario& scenario, const Profile& profile, std::uint64_t seed, std::uint64_t run) {
  std::vector<Schedule> plainest = plainest_plans(scenario, scenario.budget > 0 ? scenario.faults : Faults{});
  if (run % 2 == 0 && run / 2 < plainest.size()) return std::move(plainest[run / 2]);
  return ProbePlanner(scenario, profile, seed, run).plan();
}

Schedule tidied(Schedule schedule) {
  std::vector<ClientId> arrived;
  const auto number_of = [&](ClientId client) {
    return std::ranges::find(arrived, client) - arrived.begin();
  };
  Schedule kept;
  for (TimedChoice& step : schedule) {
    ClientId& client = step.choice.thread.client;
    if (step.choice.move == Move::arrive && number_of(client) == std::ssize(arrived))
      arrived.push_back(client);
    if (step.choice.move == Move::execute) continue;
    if (names_client(step.choice.move)) {
      if (number_of(client) == std::ssize(arrived)) continue;
      client = static_cast<ClientId>(number_of(client));
    }
    Cue cue = Cue::of(step);
    if (cue.anchor > 0) cue.anchor = number_of(static_cast<ClientId>(cue.anchor - 1)) + 1;
    const std::int64_t earlier = std::ssize(arrived) - (step.choice.move == Move::arrive ? 1 : 0);
    if (cue.anchor > earlier || (cue.anchor == Cue::kAtEntry && earlier == 0))
      cue = {.pace = cue.pace, .order = cue.order};
    step.draws = cue.draws();
    step.at = kept.empty() ? Instant{} : std::max(step.at, kept.back().at);
    kept.push_back(std::move(step));
  }
  return kept;
}

}  // namespace locklab
