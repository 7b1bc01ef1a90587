#include "real/probe/probe.hpp"

#include <fmt/core.h>

#include <random>

#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/flags/scenario_flags.hpp"
#include "cli/io/console.hpp"
#include "cli/io/outputs.hpp"
#include "model/support/text.hpp"
#include "sim/random/probe_plan.hpp"

namespace locklab::cli {
namespace {

constexpr std::uint64_t kRealTimeRuns = 20;

ClientProgram given_program(const Arguments& arguments) {
  ClientProgram program{arguments.texts(kProgramOperand), arguments.has("--real-time")};
  if (!arguments.has("--key")) return program;
  const std::string given = arguments.text("--key");
  const std::vector<std::string_view> patterns = split(given, ',');
  program.keys.emplace(patterns.begin(), patterns.end());
  program.keys_are_given = true;
  return program;
}

ExitCode run_probe(const Arguments& arguments) {
  const bool real_time = arguments.has("--real-time");
  const Design design = design_of_program(given_program(arguments));
  const Settings settings = given_settings(arguments);
  const Scenario scenario = probe_scenario(settings);
  require_faults_can_strike(arguments, {scenario});
  Outputs outputs(arguments);
  outputs.options.runs = given_runs(arguments);
  ProbeOptions options{.seed = given_seed(arguments).value_or(std::random_device{}()),
                       .jobs = jobs(arguments),
                       .server = arguments.text("--server"),
                       .lease_is_given = settings.contains("lease")};
  options.runs = outputs.options.runs.value_or(real_time ? kRealTimeRuns : options.runs);

  Result result;
  {
    Progress progress(
        options.runs,
        fmt::format("{} {}", pick(outputs.options.language, "runs, seed", "次运行，种子"), options.seed));
    options.progress = [&progress](std::uint64_t done) { progress.update(done); };
    result = probe_program(design, scenario, options);
  }
  outputs.show(result);
  outputs.save(result);
  return exit_code(result);
}

std::vector<Parameter> with_probe_settings(std::vector<Parameter> parameters) {
  const Settings defaults = usual_probe_settings();
  for (Parameter& flag : with_scenario_flags({}, Driver::probe)) {
    const std::string name = flag.name.substr(2);
    flag.group = "Scenario";
    if (defaults.contains(name))
      flag.help = fmt::format("Names with commas between them, or all ({})", defaults.at(name));
    if (name == "lease") flag.help = "How long the lock lasts (the longest TTL of its keys)";
    if (name == "timeout") flag.help = "When a connection breaks, once a fault has silenced it (1s)";
    if (name == "scenario" || is_probe_setting(name)) parameters.push_back(std::move(flag));
  }
  return parameters;
}

}  // namespace

Command probe_command() {
  return {
      .name = "probe",
      .summary = "Search for a schedule that breaks the lock of your own program",
      .details =
          "It starts a copy of the command for each client, with the address of Redis in LOCKLAB_REDIS.\n"
          "The program prints a line `enter` once it has the lock, and `leave` before it releases it.\n"
          "An event loop adds each task's name. A line `violated: WHY` violates the property invariant.\n"
          "The faults are " +
          in_words(names_of(faults_of(Driver::probe))) + ".",
      .parameters = with_probe_settings({
          {kProgramOperand, "", "The program and its arguments, after --", true},
          {"--runs", "N",
           fmt::format("How many schedules to try ({}; in real time {})", ProbeOptions{}.runs,
                       kRealTimeRuns)},
          {"--seed", "N", "Try the schedules of an earlier search (random, and printed)"},
          {"--jobs", "N", "Runs at once (as many as there are cores)"},
          {"--key", "PATTERN",
           "The keys that are the lock, as for KEYS; commas between several (found by experiment)"},
          {"--real-time", "", "Use the real clock, for a program that escapes the virtual one"},
          server_flag(),
          counterexample_trace_flag(),
          counterexample_page_flag(),
          junit_flag(),
          json_flag(),
      }),
      .examples =
          {"locklab probe --clients 2 --faults pause --runs 10 -- /usr/bin/python3 examples/redis_py.py",
           "locklab probe --nodes 3 --faults none --runs 2 -- node examples/redlock.js"},
      .run = run_probe,
  };
}

}  // namespace locklab::cli
