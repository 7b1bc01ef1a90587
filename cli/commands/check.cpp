#include "cli/commands/all.hpp"
#include "cli/flags/check_flags.hpp"
#include "cli/flags/flags.hpp"
#include "cli/flags/scenario_flags.hpp"
#include "cli/io/check_meter.hpp"
#include "files/inputs.hpp"
#include "real/system/interrupt.hpp"
#include "real/system/memory_limit.hpp"
#include "sim/studies/usual.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kNoGraphOfAny{"--dot draws one search: give --clients a number",
                                       "--dot 只能画一次搜索：请给 --clients 一个数字"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

Result check_with_progress(const Design& design, const Scenario& scenario, CheckOptions options,
                           Language spoken) {
  const Interrupt interrupt;
  const MemoryLimit memory(options);
  CheckMeter meter(spoken);
  options.interrupted = Interrupt::flag();
  options.progress = [&meter](const CheckProgress& progress) { meter.update(progress); };
  options.settled = [&meter](const Finding& finding) { meter.settle(finding); };
  return check_as_asked(design, scenario, options);
}

ExitCode run_check(const Arguments& arguments) {
  const Design design = open_design(arguments.text("DESIGN"));
  const Scenario scenario = scenario_for(design, given_settings(arguments), AnyClients::taken);
  require_faults_can_strike(arguments, {scenario});
  const Outputs outputs(arguments);
  if (scenario.any_clients && arguments.has("--dot")) throw InputError(err::kNoGraphOfAny());
  CheckOptions defaults = usual_check_options(scenario, warn_if_endless(design, scenario));
  defaults.graph = arguments.has("--dot");
  const CheckOptions options = check_options(arguments, defaults);
  const std::optional<RealReplay> real = real_replay(arguments);
  if (real) require_real_replay(scenario);

  Result result = check_with_progress(design, scenario, options, outputs.options.language);
  if (const auto refuted = real ? confirm_for_real(result, *real, outputs) : std::nullopt) return *refuted;
  outputs.show(result);
  outputs.save(result);
  return exit_code(result);
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .summary = "Search every schedule, and say whether each property holds",
      .details =
          "It tries every order of commands and faults, at every whole millisecond, within the scenario.\n"
          "At a limit, or at Ctrl-C or SIGTERM, it reports what is known, and the rest is unknown.",
      .parameters = with_check_flags(with_scenario_flags({
          design_operand(),
          jobs_flag(),
          {"--real", "", "Replay each counterexample on real Redis servers"},
          server_flag(),
          database_flag(),
          counterexample_trace_flag(),
          counterexample_page_flag(),
          {"--dot", "FILE", "Write the states of a small search as a graph for Graphviz"},
          junit_flag(),
          json_flag(),
      })),
      .examples =
          {"locklab check token-lua --faults crash", "locklab check token-lua --faults crash --clients any",
           "locklab check token-lua --faults pause --property double-hold --real --html run.html",
           "locklab check token-lua --faults none --property double-hold --clients 2 --dot states.dot"},
      .run = run_check,
  };
}

}  // namespace locklab::cli
