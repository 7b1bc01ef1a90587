#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/io/outputs.hpp"
#include "files/inputs.hpp"
#include "model/support/error.hpp"
#include "reports/script/script.hpp"
#include "sim/run/replay.hpp"
#include "sim/survey/survey.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kReportNeedsOutput{"report needs --html FILE, --svg FILE or --script FILE",
                                            "report 需要 --html FILE、--svg FILE 或 --script FILE"};
constexpr DiagnosticId<> kScriptNeedsDesign{"--script needs a design: a probe is replayed with its program",
                                            "--script 需要一个设计：探测要用它的程序来回放"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

ExitCode run_report(const Arguments& arguments) {
  if (!arguments.has("--html") && !arguments.has("--svg") && !arguments.has("--script"))
    throw InputError(err::kReportNeedsOutput());
  const Trace saved = open_trace(arguments.text("TRACE"));
  const Outputs outputs(arguments);
  const std::optional<OutputFile> script = output_file(arguments, "--script");
  if (script && saved.design.program) throw InputError(err::kScriptNeedsDesign());
  Replay again = saved.design.program ? recall(saved) : replay(saved);
  again.result.scenario = fit_to_design(saved.design, again.result.scenario);
  const Language spoken = outputs.options.language;
  if (script) write_and_tell(*script, script_text(again.trace, spoken), spoken);
  outputs.save(&again.trace, again.result);
  if (outputs.json()) outputs.show(again.result);
  return ExitCode::ok;
}

}  // namespace

Command report_command() {
  return {
      .name = "report",
      .summary = "Draw a saved run as a page, or write it as a shell script",
      .details =
          "The page is one file that needs no network: a timeline of the run, beside the design's source.\n"
          "The script starts its own Redis and reproduces the run with redis-cli. Run it with bash.",
      .parameters = {trace_operand(),
                     {"--html", "FILE", "The page to write"},
                     {"--svg", "FILE", "The timeline to write, as a picture"},
                     {"--script", "FILE", "The script to write"},
                     {"--json", "", "Also print the run's verdicts, as one JSON object"}},
      .examples = {"locklab report run.json --html run.html",
                   "locklab report run.json --html run.html --lang zh",
                   "locklab report run.json --svg run.svg", "locklab report run.json --script run.sh"},
      .run = run_report,
  };
}

}  // namespace locklab::cli
