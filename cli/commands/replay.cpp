#include "sim/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/all.hpp"
#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/scenario_flags.hpp"
#include "reports/terminal.hpp"

namespace locklab::cli {
namespace {

// With --design the question is whether the change mends this very failure.
ExitCode verdict_on(Property property, const Result& result) {
  const bool again = std::ranges::any_of(result.findings, [property](const Finding& finding) {
    return finding.property == property && finding.verdict == Verdict::violated;
  });
  return again ? ExitCode::violation : ExitCode::ok;
}

ExitCode run_replay(const Arguments& arguments) {
  Trace saved = open_trace(arguments.text("TRACE"));
  const bool changed = arguments.has("--design");
  const Design design = changed ? open_design(arguments.text("--design")) : saved.design;
  if (changed) saved.scenario = scenario_against(saved, design);
  const Outputs outputs(arguments);

  const std::optional<RealReplay> real = real_replay(arguments);
  if (real) require_real_replay(saved);

  Replay again{.result = {.method = Method::replay, .design = design, .scenario = saved.scenario}};
  try {
    const std::unique_ptr<Witness> witness = real ? real->witnesses(saved.scenario)() : nullptr;
    again = changed ? replay_against(saved, design, witness.get()) : replay(saved, witness.get());
  } catch (const Mismatch& mismatch) {
    if (real) again.result.real = real->stats();
    return outputs.show_mismatch(mismatch, again.result);
  }
  if (real) again.result.real = real->stats();

  outputs.show(again.result);
  if (!outputs.json() && first_violation(again.result) == nullptr) {
    print("\n" + story_text(again.trace, outputs.options.language));
  }
  if (again.skipped > 0) {
    note(fmt::format("{}{} / {}",
                     pick(outputs.options.language,
                          "Saved choices that this design did not offer: ", "因设计改变而跳过的调度选择："),
                     again.skipped, saved.choices.size()));
  }
  outputs.save(&again.trace, again.result);
  return changed && saved.property ? verdict_on(*saved.property, again.result) : exit_code(again.result);
}

}  // namespace

Command replay_command() {
  return {
      .name = "replay",
      .summary = "Run a saved schedule again",
      .details =
          "It exits 1 if the run violates a property. With --design it keeps to the saved schedule as far "
          "as\n"
          "the other design allows, and exits 1 if the trace's own property is still violated.",
      .parameters = {trace_operand(),
                     {"--design", "DESIGN", "Try the schedule on another design, such as a mended one"},
                     {"--real", "", "Run it on real Redis servers, and compare each reply"},
                     server_flag(),
                     {"--trace", "FILE", "Save the run as it went this time"},
                     {"--html", "FILE", "Draw the run as a page"},
                     json_flag()},
      .examples = {"locklab replay run.json", "locklab replay run.json --real",
                   "locklab replay run.json --design watchdog"},
      .run = run_replay,
  };
}

}  // namespace locklab::cli
