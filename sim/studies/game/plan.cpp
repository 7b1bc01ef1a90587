#include "sim/studies/game/plan.hpp"

#include "sim/check/check.hpp"
#include "sim/survey/survey.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kGameTooLarge{
    "this game has over {0} positions, too many for a page: try --clients 2, --attempts 1, or one of the "
    "--faults at a time",
    "这个游戏的局面超过 {0} 个，一个页面放不下：请试试 --clients 2、--attempts 1，或每次只选一种 --faults"};

}  // namespace locklab::err

namespace locklab {
namespace {

constexpr std::size_t kMostPositions = 40'000;
constexpr std::size_t kPreferredPositions = 8'000;
constexpr std::uint64_t kMostGuidingStates = 30'000;

Property goal_among(Properties properties) {
  if (properties.has(Property::oversell)) return Property::oversell;
  return *std::ranges::find_if(kProperties, [&](Property it) { return properties.has(it); });
}

Property goal_for(const Design& design, const Settings& given) {
  if (const auto asked = given.find("property"); asked != given.end()) {
    Settings first = given;
    first["property"] = asked->second.substr(0, asked->second.find(','));
    return goal_among(scenario_for(design, first).properties);
  }
  const Claim* lesson = claim_of_lesson(design);
  if (lesson == nullptr) return goal_among(scenario_for(design, given).properties);
  // A foreign release or a jam is claimed for its own sake, and a double hold for what it leads to.
  for (const Property own : {Property::foreign_release, Property::stuck}) {
    if (lesson->violated.has(own) && !lesson->violated.has(Property::oversell)) return own;
  }
  return goal_among(lesson->violated);
}

// The lesson's own settings, and then the smallest sizes first.
std::vector<Scenario> scenarios_for(const Design& design, Settings settings, Property goal) {
  settings["property"] = name(goal);
  const Claim* lesson = claim_of_lesson(design);
  if (lesson != nullptr && lesson->violated.has(goal))
    settings.insert(lesson->settings.begin(), lesson->settings.end());
  settings.insert(design.defaults.begin(), design.defaults.end());
  settings.insert({"latency", "0ms"});
  std::vector<Scenario> all;
  for (const auto& [clients, attempts] : {std::pair{"2", "1"}, {"2", "2"}, {"3", "1"}, {"3", "2"}}) {
    Settings sized = settings;
    sized.insert({{"clients", clients}, {"attempts", attempts}});
    const Scenario scenario = scenario_for(design, sized);
    if (std::ranges::count(all, scenario) == 0) all.push_back(scenario);
  }
  return all;
}

// With `more` faults to choose from, if that stays small.
std::optional<Game> smallest_game(const Design& design, const Scenario& scenario, Property goal, Faults more,
                                  bool offers_outcomes) {
  Scenario wider = scenario;
  wider.faults |= more;
  if (wider.faults != scenario.faults) {
    if (auto game = make_game(design, wider, goal, {kPreferredPositions, offers_outcomes})) return game;
  }
  if (auto game = make_game(design, scenario, goal, {kPreferredPositions, offers_outcomes})) return game;
  return make_game(design, scenario, goal, {kMostPositions, offers_outcomes, true});
}

// If nothing was found, the player gets no more faults than were checked.
std::optional<Game> game_after(const Finding& found, const Design& design, const Scenario& scenario,
                               Faults more) {
  if (!found.counterexample)
    return smallest_game(design, scenario.with_stock(scenario.stock), found.property, {}, false);
  const Scenario stocked = scenario.with_stock(found.counterexample->scenario.stock);
  std::optional<Game> game = smallest_game(design, stocked, found.property, more, false);
  if (!game || game->can_be_won()) return game;
  std::optional<Game> by_chance = smallest_game(design, stocked, found.property, more, true);
  return by_chance && by_chance->can_be_won() ? std::move(by_chance) : std::move(game);
}

}  // namespace

Game plan_game(const Design& design, const Settings& given) {
  const Property goal = goal_for(design, given);
  const Faults more = scenario_for(design, given).faults;
  std::optional<Game> first;
  for (const Scenario& sized : scenarios_for(design, given, goal)) {
    const Scenario scenario = fit_to_design(design, sized);
    const Finding found =
        check(design, scenario, {.max_states = kMostGuidingStates, .random_fallback = false}).findings.at(0);
    if (first && found.verdict != Verdict::violated) continue;
    std::optional<Game> game = game_after(found, design, scenario, more);
    if (!game) break;
    game->checked = found.verdict;
    if (game->can_be_won()) return std::move(*game);
    if (!first) first = std::move(game);
  }
  if (!first) throw InputError(err::kGameTooLarge(kMostPositions));
  return std::move(*first);
}

}  // namespace locklab
