#include <fmt/format.h>

#include <random>

#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/flags/scenario_flags.hpp"
#include "cli/io/check_meter.hpp"
#include "cli/io/console.hpp"
#include "cli/io/outputs.hpp"
#include "files/inputs.hpp"
#include "model/support/error.hpp"
#include "reports/data/shard_json.hpp"
#include "sim/check/contention.hpp"
#include "sim/random/random_search.hpp"
#include "sim/run/replay.hpp"
#include "sim/survey/endless.hpp"
#include "sim/survey/survey.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kShardsShareSeed{
    "shards of one search must share a seed: add --seed N, the same for each",
    "同一次搜索的分片必须用同一个种子：请给每个分片加上相同的 --seed N"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

// A fresh seed has 32 bits, so that it is short to type and exact in any reader of JSON.
std::uint64_t seed(const Arguments& arguments) {
  if (arguments.has("--shard") && !arguments.has("--seed")) throw InputError(err::kShardsShareSeed());
  return given_seed(arguments).value_or(std::random_device{}());
}

Sweep sweep_with_progress(const Design& design, const Scenario& scenario, SearchOptions options,
                          Language spoken) {
  Progress progress(options.shard.share(options.runs),
                    fmt::format("{} {}", pick(spoken, "runs, seed", "次运行，种子"), options.seed));
  options.progress = [&progress](std::uint64_t done) { progress.update(done); };
  return sweep(design, scenario, options);
}

// A search that stops early prints no result, which is where the seed otherwise stands.
ExitCode stopped(ExitCode code, std::uint64_t used, Language spoken) {
  note(fmt::format("{}--seed {}", pick(spoken, "To repeat this search, add ", "要重现这次搜索，请加上 "),
                   used));
  return code;
}

ExitCode run_test(const Arguments& arguments) {
  const Design design = open_design(arguments.text("DESIGN"));
  Scenario scenario = fit_to_design(design, scenario_for(design, given_settings(arguments)));
  require_faults_can_strike(arguments, {scenario});
  const std::optional<Shard> shard = given_shard(arguments, {"--trace", "--html"});
  Outputs outputs(arguments);
  outputs.options.runs = given_runs(arguments);
  const Language spoken = outputs.options.language;

  SearchOptions options{.seed = seed(arguments), .jobs = jobs(arguments), .shard = shard.value_or(Shard{})};
  if (warn_if_endless(design, scenario)) options.runs = kRunsIfEndless;
  options.runs = outputs.options.runs.value_or(options.runs);
  const std::optional<RealReplay> real = real_replay(arguments);
  if (real) {
    require_real_replay(scenario);
    scenario = real->narrowed(scenario);
    options.conformance = real->conformance_checks(scenario);
  }

  Result result{.method = Method::test, .design = design, .scenario = scenario, .seed = options.seed};
  Sweep swept;
  std::optional<RealStats> swept_for_real;
  try {
    swept = sweep_with_progress(design, scenario, options, spoken);
    if (real) swept_for_real = real->stats();
    result = explain(design, scenario, options, swept);
  } catch (const MistakenRun& mistake) {
    return stopped(show_mistake(mistake, spoken), options.seed, spoken);
  } catch (const Mismatch& mismatch) {
    if (real) result.real = real->stats();
    return stopped(outputs.show_mismatch(mismatch, result), options.seed, spoken);
  }
  if (real) result.real = real->stats();
  reject_empty_proof(result);

  if (shard) {
    print(test_shard_json(result, options, swept, swept_for_real));
  } else {
    outputs.show(result);
    outputs.save(result);
  }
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
          shard_flag(),
          {"--real", "", "Replay every run on real Redis servers, and compare each reply"},
          server_flag(),
          database_flag(),
          counterexample_trace_flag(),
          counterexample_page_flag(),
          junit_flag(),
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
