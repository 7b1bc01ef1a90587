#include <fmt/core.h>

#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/flags/scenario_flags.hpp"
#include "cli/io/console.hpp"
#include "cli/io/outputs.hpp"
#include "files/inputs.hpp"
#include "reports/explorer/page.hpp"
#include "sim/studies/game/plan.hpp"

namespace locklab::cli {
namespace {

ExitCode run_explore(const Arguments& arguments) {
  const Design design = open_design(arguments.text("DESIGN"));
  const Settings given = given_settings(arguments);
  require_faults_can_strike(arguments, {scenario_for(design, given)});
  refuse_to_overwrite(arguments, "--html", arguments.text("--html"));
  const OutputFile page(arguments.text("--html"));
  const Game game = plan_game(design, given);
  page.write(explorer_page(game, language(arguments)));
  note(fmt::format(fmt::runtime(pick(language(arguments), "Wrote {}, a game of {} positions.",
                                     "已写入 {}，共 {} 个局面。")),
                   page.path(), game.positions.size()));
  if (!game.can_be_won()) note(unmarked(why_unwinnable(game), language(arguments)));
  return ExitCode::ok;
}

}  // namespace

Command explore_command() {
  return {
      .name = "explore",
      .summary = "Write a page on which the reader is the scheduler",
      .details =
          "The reader chooses who moves, when time passes and which fault strikes, and tries to violate the\n"
          "first --property. Unless that is set, the goal is the failure in the design's lesson.",
      .parameters = with_scenario_flags(
          {design_operand(), {"--html", "FILE", "The page to write", true}}, Driver::model,
          {{"clients", "2, or 3 if the goal needs them"},
           {"attempts", "1, or 2 if the goal needs them"},
           {"latency", "0ms"},
           {"stock", "1, or what the goal needs"},
           {"faults", "those of the lesson, and the usual ones if the game stays small"},
           {"property", "that of the lesson, or oversell"}}),
      .examples = {"locklab explore token-lua --html game.html",
                   "locklab explore watchdog --faults failover --property double-hold --html game.html"},
      .run = run_explore,
  };
}

}  // namespace locklab::cli
