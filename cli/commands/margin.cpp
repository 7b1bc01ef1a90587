#include "reports/studies/margin.hpp"

#include <fmt/format.h>

#include "cli/commands/all.hpp"
#include "cli/flags/check_flags.hpp"
#include "cli/flags/flags.hpp"
#include "cli/flags/scenario_flags.hpp"
#include "cli/io/check_meter.hpp"
#include "files/inputs.hpp"
#include "model/support/common_errors.hpp"
#include "model/support/text.hpp"
#include "real/system/interrupt.hpp"
#include "real/system/memory_limit.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kWhileProbing{"{0} (with {1}; --from and --to bound the range)",
                                        "{0}（此时 {1}；可用 --from 和 --to 限定范围）"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

// Far lower than for one check, since a probe far from the scenario may be far larger.
CheckOptions probe_defaults() { return {.max_states = 1'000'000}; }

std::optional<std::int64_t> range_end(const Arguments& arguments, std::string_view flag,
                                      const NumericSetting& setting) {
  if (!setting.is_duration) return arguments.number(flag, setting.least, setting.most);
  if (!arguments.has(flag)) return std::nullopt;
  const std::int64_t value = parse_duration(arguments.text(flag), flag).count();
  if (value >= setting.least && value <= setting.most) return value;
  throw InputError(err::kDurationRange(flag, excerpt(arguments.text(flag)), setting.text(setting.least),
                                       setting.text(setting.most)));
}

Margin margin_with_progress(const Design& design, const Scenario& scenario, const NumericSetting& setting,
                            MarginOptions options, Language spoken) {
  std::string probing;
  try {
    const Interrupt interrupt;
    const MemoryLimit memory(options.check);
    CheckMeter meter(spoken);
    options.check.interrupted = Interrupt::flag();
    options.check.progress = [&meter](const CheckProgress& progress) { meter.update(progress); };
    options.before_probe = [&](std::int64_t value) {
      probing = fmt::format("--{} {}", setting.name, setting.text(value));
      meter.restart(probing + ": ");
    };
    return find_margin(design, scenario, setting, options);
  } catch (const MistakenRun& mistake) {
    throw MistakenRun(err::kWhileProbing(mistake.cause, probing), mistake.run);
  }
}

ExitCode run_margin(const Arguments& arguments) {
  const Design design = open_design(arguments.text("DESIGN"));
  const Scenario scenario = scenario_for(design, given_settings(arguments));
  const NumericSetting setting = numeric_setting_named(arguments.text("--vary"));
  // A count that is varied away from 0 lets its fault strike.
  Scenario varied = scenario;
  if (setting.name == "budget") varied.budget = 1;
  if (setting.name == "replicas") varied.replicas = 1;
  require_faults_can_strike(arguments, {varied});
  const MarginOptions options{.from = range_end(arguments, "--from", setting),
                              .to = range_end(arguments, "--to", setting),
                              .check = check_options(arguments, probe_defaults())};
  const Outputs outputs(arguments);
  const std::optional<RealReplay> real = real_replay(arguments);
  if (real) require_real_replay(scenario);

  const Margin margin = margin_with_progress(design, scenario, setting, options, outputs.options.language);
  Result shown = margin.shown().result;
  if (const auto refuted = real ? confirm_for_real(shown, *real, outputs) : std::nullopt) return *refuted;
  print(outputs.json() ? margin_json(margin, shown) : margin_text(margin, shown, outputs.options));
  outputs.save(margin, shown);
  return margin.blocked() ? ExitCode::unknown : ExitCode::ok;
}

std::string numeric_setting_names() {
  std::vector<std::string_view> names;
  for (const NumericSetting& setting : numeric_settings()) names.push_back(setting.name);
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

Command margin_command() {
  return {
      .name = "margin",
      .summary = "Find the value of one setting at which the verdict flips",
      .details =
          fmt::format("It runs check with values on both sides of the scenario's, and narrows the first "
                      "flip that it meets.\nThe settings are {}.",
                      numeric_setting_names()),
      .parameters = with_check_flags(
          with_scenario_flags({
              design_operand(),
              Parameter{"--vary", "NAME", "The setting to vary, such as lease or clients", true}.among(
                  numeric_settings(), &NumericSetting::name),
              {"--from", "VALUE", "The least value to try"},
              {"--to", "VALUE", "The greatest value to try"},
              jobs_flag(),
              {"--real", "", "Replay the counterexample on real Redis servers"},
              server_flag(),
              database_flag(),
              {"--trace", "FILE", "Save the counterexample just past the margin"},
              {"--html", "FILE", "Draw the values checked, and that counterexample, as a page"},
              json_flag(),
          }),
          probe_defaults()),
      .examples = {"locklab margin token-lua --faults none --work 20s --property double-hold --vary lease",
                   "locklab margin token-lua --faults pause --property oversell --vary clients --to 4"},
      .run = run_margin,
  };
}

}  // namespace locklab::cli
