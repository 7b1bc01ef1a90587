#include "sim/check/pass.hpp"

#include <fmt/core.h>

#include "model/unrepresentable.hpp"
#include "sim/check/drawing.hpp"
#include "sim/check/resting.hpp"
#include "sim/follow.hpp"
#include "sim/patience.hpp"
#include "sim/retell.hpp"
#include "sim/shrink.hpp"

namespace locklab::checking {
namespace {

Scenario asking(Scenario scenario, Properties asked) {
  scenario.properties = asked;
  return scenario;
}

// How far a client's wall clock can come to lag, which makes its readings look that much older.
Millis farthest_setback(const Scenario& scenario) {
  Millis farthest{};
  for (const Millis jump : scenario.jumps) farthest = std::max(farthest, -jump);
  return scenario.faults.has(Fault::client_clock) ? scenario.budget * farthest : Millis{};
}

bool any_in(Properties properties, const std::function<bool(Property)>& test) {
  return std::ranges::any_of(kProperties,
                             [&](Property property) { return properties.has(property) && test(property); });
}

}  // namespace

Pass::Pass(const Design& design, const Scenario& scenario, Properties asked, const Lens& lens,
           const CheckOptions& options, std::chrono::steady_clock::time_point start)
    : design_(design),
      scenario_(scenario),
      narrowed_(asking(scenario, asked)),
      lens_(lens),
      options_(options),
      start_(start),
      compiled_(design, lens.reductions.tokens ? Values::open_times_and_tokens : Values::open_times),
      explorer_(compiled_, narrowed_, lens, options.jobs) {}

void Pass::run() {
  const std::vector<StateId> roots = explorer_.start();
  Properties sought = narrowed_.properties;
  if (sought.has(Property::no_progress)) test_liveness(roots, Move::take_turns, Property::no_progress);
  sought.remove(Property::no_progress);
  if (limit_ || sought.empty()) return;

  const StateId first_open = explorer_.store().size();
  searched_all_ = explore(roots, std::nullopt, sought);
  if (!searched_all_) return;
  for (const Property property : kProperties) {
    if (sought.has(property) && property != Property::stuck) conclude(property);
  }
  if (!sought.has(Property::stuck)) return;
  RestingStates resting = resting_states(explorer_, first_open, scenario_.threads);
  const std::set<StateId> endless = loop_for_ever(std::move(resting.looping));
  if (limit_) return;
  resting.still.insert(resting.still.begin(), roots.begin(), roots.end());
  resting.still.insert(resting.still.end(), endless.begin(), endless.end());
  test_liveness(std::move(resting.still), Move::newcomer, Property::stuck);
}

// Those of the states from which the waiting requests can come to a point where none will ever move on.
std::set<StateId> Pass::loop_for_ever(std::vector<StateId> looping) {
  const Store& store = explorer_.store();
  const StateId first = store.size();
  explorer_.keep_newcomer_away(true);
  const bool ended = explore(std::move(looping), Move::newcomer, {Property::stuck});
  explorer_.keep_newcomer_away(false);
  std::set<StateId> endless;
  if (!ended) return endless;
  for (StateId id : hopeless_states(explorer_.edges(), first, store.size())) {
    while (id >= first) id = store.parent(id);
    endless.insert(id);
  }
  return endless;
}

bool Pass::explore(std::vector<StateId> roots, std::optional<Move> first_move, Properties sought) {
  constexpr int kMostNewcomerSteps = 400;
  int depth = 0;
  const auto after_level = [&](const std::vector<Sighting>& sightings) {
    examine(sightings, sought);
    if (first_move == Move::newcomer && ++depth > kMostNewcomerSteps) {
      if (lens_.loose_loops)
        throw Unrepresentable{.what = "changes something with every try, such as a counter"};
      Lens looser = lens_;
      looser.loose_loops = true;
      throw Refocus{looser};
    }
    return options_.graph || any_in(sought, [&](Property property) {
             return !findings_.contains(property) &&
                    !(lens_.reductions.abstraction && doubted_.has(property));
           });
  };
  return explorer_.explore(
      {std::move(roots), first_move, first_move.has_value(), [&] { return within_limits(); }, after_level});
}

bool Pass::within_limits() {
  // Stamps must be remembered for as long as the design measures from them.
  if (const Millis needed = explorer_.longest_span() + farthest_setback(scenario_); needed > lens_.horizon) {
    Lens farther = lens_;
    farther.horizon = std::max(needed, 2 * lens_.horizon);
    throw Refocus{farther};
  }
  if (options_.graph && states() > kMostGraphStates) {
    throw InputError(
        fmt::format("the graph has over {} states, too many to draw: try --clients 2 --attempts 1 --latency "
                    "0ms, one fault and one property",
                    kMostGraphStates));
  }
  if (options_.progress) options_.progress({states(), bytes()});
  if (states() > options_.max_states) limit_ = Limit::states;
  if (bytes() > options_.max_bytes) limit_ = Limit::memory;
  if (options_.time_limit && std::chrono::steady_clock::now() - start_ > *options_.time_limit)
    limit_ = Limit::time;
  if (options_.interrupted != nullptr && *options_.interrupted) limit_ = Limit::interrupted;
  return !limit_;
}

void Pass::examine(const std::vector<Sighting>& sightings, Properties sought) {
  const auto schedule_of = [&](const Sighting& sighting) {
    return schedule_to(explorer_.expander(), explorer_.store(), sighting.from, [&](const Successor& next) {
      return next.mistaken == sighting.mistaken && next.violated == sighting.violated &&
             next.counts == sighting.counts;
    });
  };
  for (const Sighting& sighting : sightings) {
    if (!sighting.mistaken) continue;
    if (const auto schedule = schedule_of(sighting)) {
      retell(design_, scenario_, nullptr, [&](Run& run) { follow(run, *schedule, std::nullopt); });
    }
    throw Unrepresentable{.what =
                              "uses a clock reading or a random number in a way that needs its exact value"};
  }
  for (const Property property : kProperties) {
    if (!sought.has(property) || findings_.contains(property) ||
        (lens_.reductions.abstraction && doubted_.has(property)))
      continue;
    std::vector<std::optional<Schedule>> schedules;
    for (const Sighting& sighting : sightings) {
      if (sighting.violated.has(property)) schedules.push_back(schedule_of(sighting));
    }
    confirm(property, schedules);
  }
}

void Pass::test_liveness(std::vector<StateId> roots, Move first_move, Property property) {
  constexpr std::size_t kMostTried = 8;
  const StateId first = explorer_.store().size();
  if (!explore(std::move(roots), first_move, {property}) || findings_.contains(property)) return;
  std::vector<std::optional<Schedule>> schedules;
  for (const StateId hopeless : hopeless_states(explorer_.edges(), first, explorer_.store().size())) {
    if (schedules.size() < kMostTried)
      schedules.push_back(schedule_to(explorer_.expander(), explorer_.store(), hopeless, {}));
  }
  if (schedules.empty() && lens_.loose_loops)
    throw Unrepresentable{.what = "depends on timings more finely than the search can follow"};
  confirm(property, schedules);
  conclude(property);
}

// A violation counts only once it has happened at known times, in Lua states that merge nothing.
void Pass::confirm(Property property, const std::vector<std::optional<Schedule>>& schedules) {
  if (schedules.empty()) return;
  doubted_.add(property);
  Stage stage(design_, scenario_);
  std::map<Burden, Schedule> real;
  for (const std::optional<Schedule>& schedule : schedules) {
    if (!schedule) continue;
    const auto drive = [&](Run& run) {
      follow(run, *schedule, property);
      if (!run.violated().has(property) && run.world().awaited() == property) wait_out(run);
    };
    try {
      Run run(stage);
      drive(run);
      if (run.violated().has(property)) real.emplace(burden(stage, *schedule, property), *schedule);
    } catch (const DesignMistake&) {
      retell(design_, scenario_, nullptr, drive);
    }
  }
  if (real.empty()) return;
  const Schedule tidied = shrink(stage, real.begin()->second, property);
  findings_[property] = {property, Verdict::violated, counterexample(design_, scenario_, tidied, property)};
}

void Pass::conclude(Property property) {
  if (!doubted_.has(property)) findings_[property] = {property, Verdict::holds};
}

std::optional<std::vector<int>> Pass::lines_never_run() const {
  if (!searched_all_) return std::nullopt;
  return dead_lines(compiled_, explorer_.ran());
}

StateGraph Pass::graph() { return draw_states(explorer_.expander(), explorer_.store()); }

}  // namespace locklab::checking
