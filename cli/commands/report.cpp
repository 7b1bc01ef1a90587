#include "cli/commands/all.hpp"
#include "cli/flags.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "sim/replay.hpp"

namespace locklab::cli {
namespace {

ExitCode run_report(const Arguments& arguments) {
  if (!arguments.has("--html") && !arguments.has("--svg"))
    throw InputError("report needs --html FILE, --svg FILE or both");
  const Trace saved = open_trace(arguments.text("TRACE"));
  const Outputs outputs(arguments);
  const Replay again = replay(saved);
  outputs.save(&again.trace, again.result);
  if (outputs.json()) outputs.show(again.result);
  return ExitCode::ok;
}

}  // namespace

Command report_command() {
  return {
      .name = "report",
      .summary = "Draw a saved run as a page",
      .details =
          "The page is one file that needs no network: a timeline of the run, beside the design's source.",
      .parameters = {trace_operand(),
                     {"--html", "FILE", "The page to write"},
                     {"--svg", "FILE", "The timeline to write, as a picture"},
                     {"--json", "", "Also print the run's verdicts, as one JSON object"}},
      .examples = {"locklab report run.json --html run.html",
                   "locklab report run.json --html run.html --lang zh",
                   "locklab report run.json --svg run.svg"},
      .run = run_report,
  };
}

}  // namespace locklab::cli
