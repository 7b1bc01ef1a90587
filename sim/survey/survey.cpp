#include "sim/survey/survey.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "model/lua/source/compiled_design.hpp"
#include "model/servers/servers.hpp"
#include "model/support/overloaded.hpp"
#include "model/support/text.hpp"
#include "sim/check/search.hpp"
#include "sim/random/sampling.hpp"
#include "sim/run/replay.hpp"
#include "sim/survey/source_uses.hpp"
#include "sim/survey/stock_thresholds.hpp"
#include "sim/survey/thresholds.hpp"

namespace locklab {
namespace {

constexpr std::uint64_t kSurveyRuns = 160;
constexpr std::uint64_t kSurveyEvents = 60'000;
constexpr std::int64_t kSurveyInstructions = 10'000'000;

struct DesignTimes {
  std::set<Millis> lifetimes;   // TTLs and deadlines
  std::set<Millis> thresholds;  // the deadlines that are no TTL
  std::set<Millis> waits;       // sleeps, and the limits of calls that block
  bool operator==(const DesignTimes&) const = default;
};

// A line may compute its time, as from what is left of a TTL. Only the longest then says something.
class TimeRecorder final : public Observer {
 public:
  void see(const Event& happened) override {
    using namespace event;
    ++events_;
    std::visit(Overloaded{
                   [&](const Answered& it) { line_ = it.line; },
                   [&](const Promoted&) { line_.reset(); },
                   [&](const Restarted&) { line_.reset(); },
                   [&](const Split&) { line_.reset(); },
                   [&](const KeyChanged& it) { note_expiry(it, happened.at); },
                   [&](const Slept& it) { note_wait(it.line, it.duration); },
                   [&](const Blocked& it) { note_wait(it.line, blocking_limit(it.call).value_or(Millis{})); },
                   [](const auto&) {},
               },
               happened.what);
  }

  // Gives whether there is room for another.
  bool end_run() {
    expiries_.clear();
    return events_ < kSurveyEvents;
  }

  [[nodiscard]] DesignTimes times() const {
    DesignTimes found;
    for (const auto& [where, ttl] : ttls_) found.lifetimes.insert(ttl);
    for (const auto& [line, wait] : waits_) found.waits.insert(wait);
    found.lifetimes.erase(Millis{0});
    found.waits.erase(Millis{0});
    return found;
  }

 private:
  void note_expiry(const event::KeyChanged& change, Instant at) {
    const auto before = std::exchange(expiries_[{change.node, change.key}], change.expires);
    if (!line_ || !change.expires || change.expires == before) return;
    Millis& longest = ttls_[{*line_, change.key}];
    longest = std::max(longest, *change.expires - at);
  }

  // Line 0 is the calling code's, whose sleep is not the design's.
  void note_wait(int line, Millis length) {
    if (line > 0) waits_[line] = std::max(waits_[line], length);
  }

  std::uint64_t events_ = 0;
  std::optional<int> line_;  // of the call that is changing keys
  std::map<std::pair<NodeId, std::string>, std::optional<Instant>> expiries_;
  std::map<std::pair<int, std::string>, Millis> ttls_;
  std::map<int, Millis> waits_;
};

// Small, and with every fault but those of clocks, whose sizes are what is sought.
Scenario survey_scenario(Scenario scenario) {
  constexpr int kMostClients = 4;
  scenario.clients = std::clamp(scenario.clients, 2, kMostClients);
  scenario.threads = std::min(scenario.threads, 2);
  scenario.rounds = std::min(scenario.rounds, 2);
  scenario.faults = Faults(kFaults);
  scenario.faults.remove(Fault::client_clock);
  scenario.faults.remove(Fault::server_clock);
  scenario.budget = 1;
  scenario.durations = {scenario.lease};
  return scenario;
}

// No pause makes a stored time look far ahead, but an exhaustive search sees that it is compared.
Millis longest_compared(const Design& design, Scenario scenario) {
  constexpr std::uint64_t kMostStates = 300;
  scenario = scenario.with_stock(1);
  scenario.clients = 2;
  scenario.faults = {};
  scenario.properties = {Property::duplicate_order};
  scenario.users = 0;  // so that nothing ends the search early
  try {
    return checking::search(with_allowance(design, kSurveyInstructions), scenario,
                            {.max_states = kMostStates, .random_shortcut = false, .random_fallback = false})
        .longest_compared;
  } catch (const MistakenRun&) {
    return {};
  } catch (const OutOfInstructions&) {
    return {};
  }
}

DesignTimes survey(const Design& design, const Scenario& scenario) {
  TimeRecorder recorder;
  sample_runs(with_allowance(design, kSurveyInstructions), scenario, kSurveyRuns, recorder,
              [&] { return recorder.end_run(); });
  DesignTimes times = recorder.times();
  try {
    for (const Millis threshold : find_thresholds(with_allowance(design, kSurveyInstructions), scenario)) {
      if (!times.waits.contains(threshold) && times.lifetimes.insert(threshold).second)
        times.thresholds.insert(threshold);
    }
  } catch (const OutOfInstructions&) {
    return times;
  }
  return times;
}

// The longest first, less each that is within a fifth of one that is kept.
std::vector<Millis> well_apart(const std::set<Millis>& spans) {
  std::vector<Millis> kept;
  for (const Millis span : std::views::reverse(spans)) {
    if (kept.empty() || span < kept.back() * 4 / 5) kept.push_back(span);
  }
  return kept;
}

// Just past the longest time and well past it, and just past the next and the shortest, which lets one key
// expire while another lives.
std::vector<Millis> jumps_past(const DesignTimes& times, Millis lease) {
  std::vector<Millis> spans = well_apart(times.lifetimes);
  const Millis longest_wait = times.waits.empty() ? Millis{} : *times.waits.rbegin();
  if (spans.empty()) spans.push_back(std::max(lease, longest_wait));
  if (longest_wait * 4 / 5 > spans.front()) spans.insert(spans.begin(), longest_wait);
  if (spans.size() > 3) spans.erase(spans.begin() + 2, spans.end() - 1);
  return jumps_around(spans);
}

std::vector<Millis> all_durations(const DesignTimes& times) {
  constexpr std::size_t kMostDurations = 12;
  std::set<Millis> all = times.lifetimes;
  all.insert(times.waits.begin(), times.waits.end());
  std::vector<Millis> kept =
      all.size() > kMostDurations ? well_apart(all) : std::vector(all.rbegin(), all.rend());
  kept.resize(std::min(kept.size(), kMostDurations));
  return kept;
}

bool follows_lease(const Design& design, Scenario scenario, const DesignTimes& times) {
  scenario.lease = scenario.lease * 7 + Millis{1};
  const DesignTimes other = survey(design, scenario);
  // Runs differ with the lease, so a computed time may differ a little.
  const auto close = [](Millis one, Millis two) { return abs(one - two) <= std::max(one, two) / 5; };
  return !std::ranges::equal(well_apart(times.lifetimes), well_apart(other.lifetimes), close) ||
         !std::ranges::equal(well_apart(times.waits), well_apart(other.waits), close);
}

}  // namespace

Scenario fit_to_design(const Design& design, Scenario scenario) {
  if (std::exchange(scenario.fitted, true) || design.program) return scenario;
  const Scenario surveyed = survey_scenario(scenario);
  DesignTimes times = survey(design, surveyed);
  const LeaseUse use = lease_use(design);
  scenario.lease_is_read =
      use == LeaseUse::read || (use == LeaseUse::unclear && follows_lease(design, surveyed, times));
  // It may be read only on a path that the survey did not take.
  if (use == LeaseUse::read && (times.lifetimes.empty() || *times.lifetimes.rbegin() < scenario.lease))
    times.lifetimes.insert(scenario.lease);
  if (scenario.any_stock && handles_stock(design))
    scenario.larger_stocks = stock_thresholds(design, scenario);
  if (scenario.any_jump && CompiledDesign(design, Values::exact).guards.reads_wall_clock) {
    const Millis compared = longest_compared(design, surveyed);
    if (compared < kFarthestJump &&
        (times.lifetimes.empty() || compared * 4 / 5 > *times.lifetimes.rbegin()) && compared > Millis{0})
      times.lifetimes.insert(compared);
  }
  scenario.durations = all_durations(times);
  scenario.thresholds.assign(times.thresholds.begin(), times.thresholds.end());
  if (scenario.any_jump) scenario.jumps = jumps_past(times, scenario.lease);
  return scenario;
}

bool survey_widens_search(const Design& design, const Scenario& scenario) {
  return scenario.faults.meets({Fault::client_clock, Fault::server_clock}) ||
         (scenario.any_stock && handles_stock(design));
}

bool needs_survey(const Design& design, const Scenario& scenario) {
  return scenario.properties.meets({Property::stuck, Property::no_progress}) ||
         lease_use(design) != LeaseUse::read || survey_widens_search(design, scenario);
}

}  // namespace locklab
