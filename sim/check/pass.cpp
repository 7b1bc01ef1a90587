#include "sim/check/pass.hpp"

#include "model/support/error.hpp"
#include "model/support/unrepresentable.hpp"
#include "sim/check/drawing.hpp"
#include "sim/check/resting.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kGraphTooLarge{
    "the graph has over {0} states, too many to draw: try --clients 2 --attempts 1 --latency 0ms, one fault "
    "and one property",
    "状态图超过 {0} 个状态，多得画不出来：请试试 --clients 2 --attempts 1 --latency "
    "0ms，只选一种故障和一个性质"};

}  // namespace locklab::err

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

Pass::Pass(const Design& design, const Scenario& scenario, Properties asked, const Precision& precision,
           const CheckOptions& options, std::chrono::steady_clock::time_point start, Shortcut shortcut)
    : scenario_(scenario),
      narrowed_(asking(scenario, asked)),
      precision_(precision),
      options_(options),
      start_(start),
      shortcut_(std::move(shortcut)),
      compiled_(design, precision.reductions.tokens ? Values::open_times_and_tokens : Values::open_times,
                precision.estimates),
      search_(design, compiled_, narrowed_, precision, options.jobs),
      confirmer_(design, scenario),
      last_line_(static_cast<int>(std::ranges::count(design.source, '\n')) + 1) {}

void Pass::run() {
  std::vector<StateId> states = search_.start();
  Properties sought = narrowed_.properties;
  if (sought.has(Property::no_progress)) {
    search_for_loops(states, Move::take_turns, Property::no_progress);
    if (!limit_) conclude(Property::no_progress);
  }
  sought.remove(Property::no_progress);
  if (limit_ || sought.empty()) return;

  const StateId first_open = search_.store().size();
  searched_all_ = explore(states, std::nullopt, sought);
  if (!searched_all_) return;
  for (const Property property : kProperties) {
    if (sought.has(property) && property != Property::stuck) conclude(property);
  }
  if (!sought.has(Property::stuck) || findings_.contains(Property::stuck)) return;
  for (StateId id = first_open; id < search_.store().size(); ++id) {
    if (search_.store().status(id) != Store::Status::superseded) states.push_back(id);
  }
  test_stuck(std::move(states));
}

void Pass::test_stuck(std::vector<StateId> states) {
  std::vector<StateId> all = scenario_.recovery ? states : std::vector<StateId>();
  search_for_loops(resting_states(search_, std::move(states), scenario_.threads), Move::newcomer,
                   Property::stuck);
  if (scenario_.recovery && !limit_ && is_sought(Property::stuck)) {
    if (!search_.expander().context().idle_cost)
      throw Undecidable{.property = Property::stuck, .obstacle = Obstacle::fails_when_idle};
    explore(std::move(all), Move::recovery, {Property::stuck});
  }
  if (!limit_) conclude(Property::stuck);
}

// A coarse search soon sees false alarms everywhere, so it is given up at the first.
bool Pass::is_sought(Property property) const {
  const bool is_coarse =
      precision_.reductions.abstraction || precision_.outsiders || !overslept_.empty() || !doubtful_.empty();
  return !findings_.contains(property) && !(is_coarse && unconfirmed_.has(property));
}

bool Pass::explore(std::vector<StateId> roots, std::optional<Move> first_move, Properties sought,
                   const std::function<void()>& after_level) {
  const auto go_on = [&](const std::vector<CandidateViolation>& candidates) {
    examine(candidates, sought);
    if (after_level && !limit_) after_level();
    return options_.graph || any_in(sought, [this](Property property) { return is_sought(property); });
  };
  return search_.explore(
      {std::move(roots), first_move, after_level != nullptr, [&] { return within_limits(); }, go_on});
}

void Pass::check_assumptions() {
  // Symbolic times must be remembered for as long as the design measures from them.
  if (const Millis needed = search_.longest_span() + farthest_setback(scenario_);
      needed > precision_.horizon) {
    Precision farther = precision_;
    farther.horizon = std::max(needed, 2 * precision_.horizon);
    throw Refinement{farther};
  }
  if (!precision_.reductions.idle_calls) return;
  std::set<int> busy = idle_calls_.find_busy(search_.shapes(), search_.expander().context());
  const bool leaks = idle_calls_.has_calls() && search_.has_leaked_symbols();
  if (busy.empty() && !leaks) return;
  Precision warier = precision_;
  warier.busy_calls.merge(busy);
  warier.reductions.idle_calls = !leaks;
  throw Refinement{warier};
}

void Pass::check_outsiders() {
  if (!precision_.outsiders) return;
  if (search_.keeps_foreign_tokens()) throw Unrepresentable{Unrepresentable::Cause::outsiders};
  OutsidersKeys keys = *precision_.outsiders;
  if (!keys.add(search_.keys_seen())) return;
  Precision wider = precision_;
  wider.outsiders = std::make_shared<OutsidersKeys>(std::move(keys));
  throw Refinement{wider};
}

// A loop that adds to something in each turn has no end of states once its count is forgotten.
void Pass::check_counters() {
  if (states() < next_check_of_counters_ || precision_.estimates.level != Estimates::Level::all) return;
  next_check_of_counters_ = 2 * states();
  const std::uint32_t piling =
      counters_that_pile_up(search_.expander(), search_.store(), search_.store().size() - 1);
  Precision counted = precision_;
  for (int line = 1; piling != 0 && line <= last_line_; ++line) {
    if ((piling & Guesses::bit_of(line)) != 0)
      counted.estimates.refined.insert({Estimate::Kind::count, line});
  }
  if (counted.estimates.refined != precision_.estimates.refined) throw Refinement{counted};
}

void Pass::try_shortcut() {
  if (!shortcut_) return;
  Properties open = narrowed_.properties;
  for (const auto& [property, finding] : findings_) open.remove(property);
  const Properties proved = shortcut_(open, states()) & open;
  for (const Property property : kProperties) {
    if (proved.has(property)) settle({property, Verdict::holds});
  }
}

bool Pass::within_limits() {
  check_assumptions();
  check_outsiders();
  check_counters();
  try_shortcut();
  if (options_.graph && states() > kMostGraphStates) {
    throw InputError(err::kGraphTooLarge(kMostGraphStates));
  }
  if (const auto reached = options_.limit_reached({states(), bytes()}, start_)) limit_ = reached;
  return !limit_;
}

void Pass::examine(const std::vector<CandidateViolation>& candidates, Properties sought) {
  // No run of a view is a real one.
  if (precision_.outsiders) {
    for (const CandidateViolation& candidate : candidates) {
      if (candidate.mistaken) throw Unrepresentable{Unrepresentable::Cause::outsiders};
      unconfirmed_ |= candidate.violated;
    }
    return;
  }
  const auto schedule_of = [&](const CandidateViolation& candidate) {
    return schedule_to(
        search_.expander(), search_.store(), candidate.from,
        [&](const Successor& next) {
          return next.mistaken == candidate.mistaken && next.violated == candidate.violated &&
                 next.counts == candidate.counts && next.deadlocked == candidate.deadlocked;
        },
        being_tried_);
  };
  for (const CandidateViolation& candidate : candidates) {
    if (!candidate.mistaken) continue;
    Precision stricter = precision_;
    if (const auto schedule = schedule_of(candidate)) {
      confirmer_.report_mistake(*schedule);
      stricter.exact_sleeps.merge(confirmer_.overslept_lines(*schedule));
      if (stricter.exact_sleeps != precision_.exact_sleeps) throw Refinement{stricter};
    }
    stricter.estimates.refined.merge(being_tried_);
    if (stricter.estimates.refined != precision_.estimates.refined) throw Refinement{stricter};
    throw Unrepresentable{.obstacle = Obstacle::exact_value};
  }
  for (const Property property : kProperties) {
    if (!sought.has(property) || !is_sought(property)) continue;
    std::vector<Suspect> suspects;
    for (const CandidateViolation& candidate : candidates) {
      if (!candidate.violated.has(property)) continue;
      unconfirmed_.add(property);
      if (auto schedule = schedule_of(candidate))
        suspects.push_back({std::move(*schedule), {}, kShortLassoSearch});
    }
    confirm(property, suspects);
  }
}

void Pass::search_for_loops(std::vector<StateId> roots, Move first_move, Property property) {
  // A test that is both deep and large, or in which the servers keep filling up, is taken to have no end.
  constexpr int kDeep = 400;
  constexpr int kDeepest = 10'000;
  constexpr std::size_t kLarge = 100'000;
  const std::size_t most_states = states() + std::max<std::size_t>(kLarge, states());
  constexpr int kSettled = 32;
  constexpr std::size_t kMostGrowth = 1 << 10;
  std::size_t usually_stored = 0;
  int depth = 0;
  std::size_t examined = 0;
  const auto after_level = [&] {
    const std::size_t stored =
        search_.expander().load(search_.store()[search_.store().size() - 1]).size_of_servers();
    if (depth < kSettled) usually_stored = std::max(usually_stored, stored);
    const bool endless = ++depth > kDeepest || (depth > kDeep && states() > most_states) ||
                         stored > usually_stored + kMostGrowth;
    if (endless || search_.graph().size() > 2 * examined) {
      examined = search_.graph().size();
      examine_loops(property);
    }
    if (!endless || !is_sought(property)) return;
    if (precision_.reductions.abstraction && !precision_.merges_gently) {
      Precision gentler = precision_;
      gentler.merges_gently = gentler.estimates.caps_counters = true;
      throw Refinement{gentler};
    }
    if (precision_.reductions.abstraction)
      throw Undecidable{.property = property, .obstacle = Obstacle::endless_change};
    throw Undecidable{.property = property, .obstacle = Obstacle::fine_timing};
  };
  if (explore(std::move(roots), first_move, {property}, after_level) && search_.graph().size() > examined)
    examine_loops(property);
}

void Pass::examine_loops(Property property) {
  constexpr std::size_t kMostCandidates = 8;
  if (!is_sought(property)) return;
  const std::vector<Edges> candidates = search_.graph().candidates(search_.store());
  for (const Edges& candidate : std::span(candidates).first(std::min(kMostCandidates, candidates.size()))) {
    unconfirmed_.add(property);
    if (precision_.outsiders || confirm_loop(candidate, property) || !within_limits()) return;
  }
}

// A steady pace makes the plainest loop. Where none keeps the waiter out, the times of a cycle are solved
// for.
bool Pass::confirm_loop(const Edges& candidate, Property property) {
  constexpr std::size_t kMostCycles = 24;
  constexpr int kMostRounds = 2;
  const StateId entry = std::ranges::min(candidate, {}, &Edge::from).from;
  const std::optional<Schedule> path =
      schedule_to(search_.expander(), search_.store(), entry, {}, being_tried_);
  std::vector<Suspect> paced;
  for (const Pace& pace : usual_paces(scenario_)) {
    if (path) paced.push_back({*path, pace, kShortLassoSearch});
  }
  if (confirm(property, paced)) return true;
  const std::vector<Edges> cycles = search_.graph().cycles_in(candidate);
  for (int rounds = 1; rounds <= kMostRounds; ++rounds) {
    for (const Edges& cycle : std::span(cycles).first(std::min(kMostCycles, cycles.size()))) {
      const auto suspect = schedule_round(search_.expander(), search_.store(), cycle, rounds, being_tried_);
      if (suspect && confirm(property, {*suspect})) return true;
    }
  }
  if (!path) return false;
  Pace steady = usual_paces(scenario_).front();
  if (confirm(property, {{*path, steady, kLongLassoSearch}})) return true;
  steady.steers = true;
  return confirm(property, {{*path, steady, kLongLassoSearch}});
}

// A violation counts only once it has happened at known times, in Lua states that merge nothing.
bool Pass::confirm(Property property, const std::vector<Suspect>& suspects) {
  std::map<ShrinkCost, const Suspect*> real;
  for (const Suspect& suspect : suspects) {
    const Confirmer::Outcome outcome = confirmer_.confirm(suspect, property);
    if (outcome.exact) real.emplace(outcome.cost, &suspect);
  }
  std::set<Estimate> tried = std::exchange(being_tried_, {});
  if (real.empty()) {
    doubtful_.merge(tried);
    for (const Suspect& suspect : suspects) overslept_.merge(confirmer_.overslept_lines(suspect.with_turn()));
    return false;
  }
  const std::optional<Suspect> simplest = confirmer_.simplify(*real.begin()->second, property).exact;
  settle({property, Verdict::violated, confirmer_.trace(simplest.value_or(Suspect{}), property)});
  return true;
}

void Pass::conclude(Property property) {
  if (!unconfirmed_.has(property) && !findings_.contains(property)) settle({property, Verdict::holds});
}

void Pass::settle(Finding finding) {
  if (options_.settled) options_.settled(finding);
  findings_[finding.property] = std::move(finding);
}

std::optional<std::vector<int>> Pass::lines_never_run() const {
  if (!searched_all_) return std::nullopt;
  return dead_lines(compiled_, search_.ran());
}

StateGraph Pass::graph() { return draw_states(search_.expander(), search_.store()); }

}  // namespace locklab::checking
