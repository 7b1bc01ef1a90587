#include <fmt/core.h>

#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/flags/scenario_flags.hpp"
#include "cli/io/console.hpp"
#include "cli/io/inputs.hpp"
#include "cli/io/outputs.hpp"
#include "model/support/error.hpp"
#include "reports/explorer/page.hpp"
#include "sim/survey/survey.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kGameNeedsSafety{
    "a game ends with a step, and stuck and no-progress never do: choose another --property, such as "
    "oversell",
    "游戏要在某一步结束，而 stuck 和 no-progress 不会：请换一个 --property，例如 oversell"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

Property goal_among(Properties asked) {
  if (asked.has(Property::oversell)) return Property::oversell;
  for (const Property property : kProperties) {
    if (asked.has(property) && property != Property::stuck && property != Property::no_progress)
      return property;
  }
  throw InputError(err::kGameNeedsSafety());
}

ExitCode run_explore(const Arguments& arguments) {
  const Design design = open_design(arguments.text("DESIGN"));
  Settings settings = given_settings(arguments);
  settings.insert(design.defaults.begin(), design.defaults.end());
  settings.insert({{"clients", "2"}, {"attempts", "1"}});
  const Scenario scenario = fit_to_design(design, scenario_for(design, settings));
  require_faults_can_strike(arguments, {scenario});
  const Property goal = goal_among(scenario.properties);
  refuse_to_overwrite(arguments, "--html", arguments.text("--html"));
  const OutputFile page(arguments.text("--html"));
  const Game game = make_game(design, scenario.with_stock(scenario.stock), goal);
  page.write(explorer_page(game, language(arguments)));
  note(fmt::format(fmt::runtime(pick(language(arguments), "Wrote {}, a game of {} positions.",
                                     "已写入 {}，共 {} 个局面。")),
                   page.path(), game.positions.size()));
  return ExitCode::ok;
}

}  // namespace

Command explore_command() {
  return {
      .name = "explore",
      .summary = "Write a page on which the reader is the scheduler",
      .details =
          "The reader chooses who moves, when time passes and which fault strikes, and tries to oversell, or "
          "to\n"
          "violate the first --property. Unless they are set, there are two clients with one attempt each.\n"
          "Messages take no time.",
      .parameters = with_scenario_flags({design_operand(), {"--html", "FILE", "The page to write", true}}),
      .examples = {"locklab explore token-lua --html game.html",
                   "locklab explore watchdog --faults failover --property double-hold --html game.html"},
      .run = run_explore,
  };
}

}  // namespace locklab::cli
