#include "sim/run/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/flags/scenario_flags.hpp"
#include "cli/io/console.hpp"
#include "cli/io/outputs.hpp"
#include "files/inputs.hpp"
#include "model/support/error.hpp"
#include "real/probe/probe.hpp"
#include "reports/text/command.hpp"
#include "reports/text/terminal.hpp"
#include "sim/survey/survey.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kNeedsReal{"{0} needs real servers: add --real",
                                     "{0} 需要真实服务器：请加上 --real"};
constexpr DiagnosticId<> kSentinelOwnDesign{
    "--sentinel runs the trace's own design: save the run of --design with --trace, and replay that",
    "--sentinel 只运行轨迹自带的设计：请先用 --trace 保存 --design 的运行，再回放它"};
constexpr DiagnosticId<2> kProbeNeedsCommand{
    "{0} is a probe, and locklab starts no program that a file names. If you trust it, give the command "
    "again:\n  locklab replay {0} -- {1}",
    "{0} 是一次探测，locklab 不会启动文件里写的程序。如果你信任它，请再给出命令：\n  locklab replay {0} -- "
    "{1}"};
constexpr DiagnosticId<1> kNotForProbe{"{0} does not apply to a probe: leave it out",
                                       "{0} 不适用于探测：请去掉它"};
constexpr DiagnosticId<> kCommandOnlyForProbe{
    "this trace has a design of its own, and a command is only for one that locklab probe saved",
    "这条轨迹自带设计，只有 locklab probe 保存的轨迹才需要命令"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

// With --design the question is whether the change mends this very failure.
ExitCode verdict_on(Property property, const Result& result) {
  const bool again = std::ranges::any_of(result.findings, [property](const Finding& finding) {
    return finding.property == property && finding.verdict == Verdict::violated;
  });
  return again ? ExitCode::violation : ExitCode::ok;
}

std::string_view skipped_label(bool changed_design, Language language) {
  if (changed_design)
    return pick(language, "Saved choices that this design did not offer: ", "因设计改变而跳过的调度选择：");
  return pick(language, "Saved choices that real time did not offer: ", "因真实时间不同而跳过的调度选择：");
}

void require_fitting_flags(const Arguments& arguments) {
  for (const std::string_view flag : {"--sentinel", "--shop"}) {
    if (arguments.has(flag) && !arguments.has("--real")) throw InputError(err::kNeedsReal(flag));
  }
  if (arguments.has("--sentinel") && arguments.has("--design")) {
    throw InputError(err::kSentinelOwnDesign());
  }
}

void show_replay(const Replay& again, const Outputs& outputs) {
  outputs.show(again.result);
  if (!outputs.json() && first_violation(again.result) == nullptr)
    print("\n" + story_text(again.trace, outputs.options.language));
}

// A trace may come from anybody, so the program that it names is only ever shown.
ExitCode replay_a_probe(const Trace& saved, const ClientProgram& named, const Arguments& arguments) {
  if (!arguments.has(kProgramOperand)) {
    throw InputError(
        err::kProbeNeedsCommand(shell_quoted(arguments.text("TRACE")), shell_line(named.command)));
  }
  for (const std::string_view flag : {"--design", "--sentinel", "--shop", "--database"}) {
    if (arguments.has(flag)) throw InputError(err::kNotForProbe(flag));
  }
  const Outputs outputs(arguments);
  const Design design =
      design_of_program({arguments.texts(kProgramOperand), named.real_time,
                         named.keys_are_given ? named.keys : std::nullopt, named.keys_are_given});
  const Replay again = replay_probe(saved, design, arguments.text("--server"));
  show_replay(again, outputs);
  outputs.save(&again.trace, again.result);
  return exit_code(again.result);
}

ExitCode run_replay(const Arguments& arguments) {
  require_fitting_flags(arguments);
  Trace saved = open_trace(arguments.text("TRACE"));
  if (saved.design.program) return replay_a_probe(saved, *saved.design.program, arguments);
  if (arguments.has(kProgramOperand)) throw InputError(err::kCommandOnlyForProbe());
  const bool changed = arguments.has("--design");
  const Design design = changed ? open_design(arguments.text("--design")) : saved.design;
  if (changed) saved.scenario = scenario_against(saved, design);
  const Outputs outputs(arguments);
  const std::optional<OutputFile> shop = output_file(arguments, "--shop");

  const std::optional<RealReplay> real = real_replay(arguments);
  if (real) require_real_replay(saved);
  if (real && shop) real->keep_shop();

  Replay again{.result = {.method = Method::replay, .design = design, .scenario = saved.scenario}};
  try {
    if (real && arguments.has("--sentinel")) {
      again = real->replay_with_sentinel(saved);
    } else {
      const std::unique_ptr<ConformanceCheck> conformance =
          real ? real->conformance_checks(saved.scenario)() : nullptr;
      again = changed ? replay_against(saved, design, conformance.get()) : replay(saved, conformance.get());
    }
  } catch (const Mismatch& mismatch) {
    if (real) again.result.real = real->stats();
    return outputs.show_mismatch(mismatch, again.result);
  }
  if (real) again.result.real = real->stats();
  again.result.scenario = fit_to_design(design, again.result.scenario);

  show_replay(again, outputs);
  if (again.overturned) {
    note(std::string(pick(outputs.options.language,
                          "An earlier locklab took this run for a violation. By today's rules it is none.",
                          "旧版 locklab 把这次运行判为违反，按现在的规则它并不违反。")));
  }
  if (again.skipped > 0) {
    note(fmt::format("{}{} / {}", skipped_label(changed, outputs.options.language), again.skipped,
                     saved.choices.size()));
  }
  outputs.save(&again.trace, again.result);
  if (real && shop) write_and_tell(*shop, real->shop_file(), outputs.options.language);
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
                     {kProgramOperand, "", "For a probe's trace: the program to run, after --"},
                     {"--design", "DESIGN", "Try the schedule on another design, such as a mended one"},
                     {"--real", "", "Run it on real Redis servers, and compare each reply"},
                     server_flag(),
                     database_flag(),
                     {"--sentinel", "", "With --real: let a real Sentinel make the failover, in real time"},
                     {"--shop", "FILE", "With --real: save the shop as a SQLite database"},
                     {"--trace", "FILE", "Save the run as it went this time"},
                     {"--html", "FILE", "Draw the run as a page"},
                     json_flag()},
      .examples = {"locklab replay run.json", "locklab replay run.json --real",
                   "locklab replay run.json --design watchdog"},
      .run = run_replay,
  };
}

}  // namespace locklab::cli
