#include <fmt/format.h>

#include <limits>
#include <random>

#include "cli/commands/all.hpp"
#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/scenario_flags.hpp"
#include "sim/random_search.hpp"
#include "sim/replay.hpp"

namespace locklab::cli {
namespace {

constexpr std::uint64_t kMaxRuns = 1'000'000'000'000;

// A fresh seed has 32 bits, so that it is short to type and exact in any reader of JSON.
std::uint64_t seed(const Arguments& arguments) {
  return arguments.number("--seed", 0, std::numeric_limits<std::uint64_t>::max())
      .value_or(std::random_device{}());
}

Result search_with_progress(const Design& design, const Scenario& scenario, SearchOptions options,
                            Language spoken) {
  Progress progress(options.runs,
                    fmt::format("{} {}", pick(spoken, "runs, seed", "次运行，种子"), options.seed));
  options.progress = [&progress](std::uint64_t done) { progress.update(done); };
  return random_search(design, scenario, options);
}

// A search that stops early prints no result, which is where the seed otherwise stands.
ExitCode stopped(ExitCode code, std::uint64_t used, Language spoken) {
  note(fmt::format("{}--seed {}", pick(spoken, "To repeat this search, add ", "要重现这次搜索，请加上 "),
                   used));
  return code;
}

ExitCode run_test(const Arguments& arguments) {
  const Design design = open_design(arguments.text("DESIGN"));
  const Scenario scenario = make_scenario(chosen_settings(design, arguments));
  Outputs outputs(arguments);
  outputs.options.runs = arguments.number("--runs", 1, kMaxRuns);
  const Language spoken = outputs.options.language;

  SearchOptions options{.seed = seed(arguments), .jobs = jobs(arguments)};
  options.runs = outputs.options.runs.value_or(options.runs);
  const std::optional<RealReplay> real = real_replay(arguments);
  if (real) {
    require_real_replay(scenario.faults);
    options.witness = real->witnesses(scenario);
  }

  Result result{.method = Method::test, .design = design, .scenario = scenario, .seed = options.seed};
  try {
    result = search_with_progress(design, scenario, options, spoken);
  } catch (const MistakenRun& mistake) {
    return stopped(show_mistake(mistake, spoken), options.seed, spoken);
  } catch (const Mismatch& mismatch) {
    if (real) result.real = real->stats();
    return stopped(outputs.show_mismatch(mismatch, result), options.seed, spoken);
  }
  if (real) result.real = real->stats();

  const Finding* violation = first_violation(result);
  outputs.show(result);
  outputs.save(violation != nullptr && violation->counterexample ? &*violation->counterexample : nullptr,
               result);
  return exit_code(result);
}

std::string fault_names() {
  std::vector<std::string_view> names;
  names.reserve(kFaults.size());
  for (const Fault fault : kFaults) names.push_back(name(fault));
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

Command test_command() {
  return {
      .name = "test",
      .summary = "Search random schedules for one that breaks a design",
      .details = fmt::format("Each violation is shrunk until a person can read it. Finding none is no proof "
                             "that there is none.\n"
                             "The faults are {}.",
                             fault_names()),
      .parameters = with_scenario_flags({
          design_operand(),
          {"--runs", "N", fmt::format("How many schedules to try ({})", SearchOptions{}.runs)},
          {"--seed", "N", "Repeat an earlier search (random, and printed)"},
          jobs_flag(),
          {"--real", "", "Replay every run on real Redis servers, and compare each reply"},
          server_flag(),
          {"--trace", "FILE", "Save the first counterexample, for replay and report"},
          {"--html", "FILE", "Draw the first counterexample as a page"},
          json_flag(),
      }),
      .examples =
          {"locklab test token-lua",
           "locklab test token-lua --faults pause --property double-hold --trace run.json --html run.html",
           "locklab test token-lua --faults none --lease 19s --work 20s",
           "locklab test redlock --runs 200 --real"},
      .run = run_test,
  };
}

}  // namespace locklab::cli
