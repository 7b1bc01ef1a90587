#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/climb.hpp"
#include "cli/commands/all.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/flags.hpp"
#include "cli/inputs.hpp"
#include "reports/ladder.hpp"
#include "reports/result_json.hpp"
#include "reports/run_page.hpp"
#include "sim/random_search.hpp"
#include "sim/replay.hpp"

namespace locklab::cli {
namespace {

constexpr std::string_view kFolder = "locklab-demo";
constexpr std::uint64_t kSeed = 1;
// Fewer than `test` makes, because the climb is some seventy searches.
constexpr std::uint64_t kRuns = 2'000;

// The servers serve the whole ladder, so this run's share is a difference of totals.
RealStats confirm(const Trace& run, const RealReplay& real) {
  const RealStats before = real.stats();
  replay(run, real.witnesses(run.scenario)().get());
  RealStats share = real.stats();
  share.runs -= before.runs;
  share.commands -= before.commands;
  return share;
}

// Proves and draws the result's counterexample, if it has one.
Rung publish(Result result, const RealReplay& real, const std::filesystem::path& folder, Language spoken) {
  const Finding* violation = first_violation(result);
  if (violation == nullptr || !violation->counterexample) return {std::move(result), ""};

  const Trace& run = *violation->counterexample;
  result.real = confirm(run, real);
  const OutputFile trace(folder / (result.design.name + ".json"));
  const std::string page = result.design.name + ".html";
  trace.write(trace_text(run));
  OutputFile(folder / page)
      .write(run_page(run, result, {.language = spoken, .trace_file = trace.path(), .runs = kRuns}));
  return {std::move(result), page};
}

std::string rungs_json(const std::vector<Rung>& rungs, const RealStats& real) {
  using Json = nlohmann::ordered_json;
  Json searches = Json::array();
  for (const Rung& rung : rungs) {
    searches.push_back(Json::parse(result_json(rung.result)));
    if (!rung.page.empty()) searches.back()["page"] = rung.page;
  }
  const Json totals = Json::parse(result_json({.real = real})).at("real");
  return Json{{"format", 1}, {"searches", searches}, {"real", totals}}.dump(2) + "\n";
}

ExitCode run_demo(const Arguments& arguments) {
  const Language spoken = language(arguments);
  const bool json = arguments.has("--json");
  const SearchOptions options{.runs = kRuns, .seed = kSeed, .jobs = jobs(arguments)};
  const RealReplay real(arguments.text("--server"));
  const std::filesystem::path folder = arguments.text("--html", kFolder);
  make_folder(folder);
  const OutputFile index(folder / "index.html");

  const std::vector<Design> designs = built_in_designs();
  Climb climb(designs, [&options](const Design& design, const Scenario& scenario) {
    return random_search(design, scenario, options);
  });
  std::vector<Rung> rungs;
  try {
    while (!climb.done()) {
      for (Result& result : climb.step()) {
        rungs.push_back(publish(std::move(result), real, folder, spoken));
        if (!json) print(rung_text(rungs, spoken));
      }
    }
  } catch (const Mismatch&) {
    if (json) print(rungs_json(rungs, real.stats()));
    throw;
  }
  index.write(ladder_page(rungs, spoken));
  print(json ? rungs_json(rungs, real.stats()) : ladder_summary(rungs, index.path(), spoken));
  return ExitCode::ok;
}

}  // namespace

Command demo_command() {
  return {
      .name = "demo",
      .summary = "Break each built-in design, prove it on real Redis, and write a site",
      .details =
          "It climbs a ladder of designs, each of which answers a flaw of an earlier one. It writes "
          "index.html,\n"
          "and a page and a trace for each design. Its seed is fixed, so it always shows the same runs.",
      .parameters = {{"--html", "DIR", "The folder of the site (" + std::string(kFolder) + ")"},
                     jobs_flag(),
                     server_flag(),
                     json_flag()},
      .examples = {"locklab demo", "locklab demo --html site --lang zh"},
      .run = run_demo,
  };
}

}  // namespace locklab::cli
