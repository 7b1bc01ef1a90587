#include "reports/studies/stress.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/flags/scenario_flags.hpp"
#include "cli/io/console.hpp"
#include "cli/io/outputs.hpp"
#include "files/inputs.hpp"
#include "model/support/error.hpp"
#include "real/stress/sale.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kRetryTooLong{"--retry is too long: give a duration from 0s to 1h",
                                       "--retry 太长：请给出 0s 到 1h 之间的时长"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

constexpr std::uint64_t kMostRequests = 1'000'000;
constexpr std::uint64_t kMostConcurrency = 2'000;
constexpr Millis kLongestRetry{3'600'000};

// They override a design's own, whose times are meant for the model.
Settings sale_defaults() { return {{"lease", "3s"}, {"work", "2ms"}, {"faults", "none"}, {"stock", "20"}}; }

Scenario sale_scenario(const Design& design, const Arguments& arguments) {
  Settings settings = given_settings(arguments);
  settings.merge(sale_defaults());
  Scenario scenario = scenario_for(design, settings);
  if (!arguments.has("--budget")) {
    scenario.budget = static_cast<int>(
        std::ranges::count_if(kFaults, [&](Fault fault) { return scenario.faults.has(fault); }));
  }
  require_faults_can_strike(arguments, {scenario});
  const bool chosen =
      !asks_all_properties(settings) || !scenario.properties.meets(properties_of(Driver::stress));
  if (chosen) require_properties(Driver::stress, scenario.properties);
  return scenario;
}

Load given_load(const Arguments& arguments) {
  Load load;
  load.requests =
      static_cast<std::int64_t>(arguments.number("--requests", 1, kMostRequests).value_or(load.requests));
  load.concurrency =
      static_cast<int>(arguments.number("--concurrency", 1, kMostConcurrency).value_or(load.concurrency));
  if (arguments.has("--retry")) load.retry = parse_duration(arguments.text("--retry"), "--retry");
  if (load.retry > kLongestRetry) throw InputError(err::kRetryTooLong());
  return load;
}

ExitCode run_stress(const Arguments& arguments) {
  const Design design = open_design(arguments.text("DESIGN"));
  const Scenario scenario = sale_scenario(design, arguments);
  const Language spoken = language(arguments);
  SaleOptions options{given_load(arguments), arguments.text("--server"), {}, given_database(arguments)};
  std::optional<OutputFile> shop;
  if (arguments.has("--shop")) {
    refuse_to_overwrite(arguments, "--shop", arguments.text("--shop"));
    shop.emplace(arguments.text("--shop"));
  }
  const std::optional<OutputFile> page = output_file(arguments, "--html");

  const StressResult result = [&] {
    Progress progress(options.load.requests, std::string(pick(spoken, "requests", "个请求")));
    options.progress = [&progress](std::uint64_t done) { progress.update(done); };
    return hold_sale(design, scenario, options);
  }();
  print(arguments.has("--json") ? stress_json(result) : stress_text(result, spoken));
  if (shop) {
    shop->write(result.shop_file);
    note(fmt::format("{}{}", pick(spoken, "Wrote ", "已写入 "), shop->path()));
  }
  if (page) write_and_tell(*page, stress_page(result, spoken), spoken);
  if (result.violated()) return ExitCode::violation;
  return result.requests.unfinished > 0 ? ExitCode::unknown : ExitCode::ok;
}

std::vector<Parameter> stress_parameters() {
  std::vector<Parameter> parameters{
      design_operand(),
      {"--requests", "N", fmt::format("Requests in all ({})", Load{}.requests)},
      {"--concurrency", "N",
       fmt::format("Requests at once, shared among the clients ({})", Load{}.concurrency)},
      {"--retry", "DURATION",
       fmt::format("The wait between attempts: lock.retry ({})", duration_text(Load{}.retry))},
      {"--shop", "FILE", "Save the shop's SQLite database"},
      {"--html", "FILE", "Chart the sale as a page"},
      server_flag(),
      database_flag(),
      json_flag()};
  const Settings defaults = sale_defaults();
  const Settings reworded{
      {"--work", "How long work() takes"},
      {"--isolation", "The level of the shop's transactions (repeatable-read)"},
      {"--budget", "Faults in all, of each kind in turn (one of each)"},
      {"--faults", fmt::format("Any of {}", fmt::join(names_of(faults_of(Driver::stress)), ","))},
      {"--property",
       fmt::format("Any of {} (all)", fmt::join(names_of(properties_of(Driver::stress)), ","))}};
  for (Parameter& flag : with_scenario_flags({}, Driver::stress)) {
    const std::string setting = flag.name.substr(2);
    if (std::ranges::count(kStressSettings, setting) == 0) continue;
    if (reworded.contains(flag.name)) flag.help = reworded.at(flag.name);
    if (defaults.contains(setting))
      flag.help = fmt::format("{} ({})", flag.help.substr(0, flag.help.rfind(" (")), defaults.at(setting));
    parameters.push_back(std::move(flag));
  }
  return parameters;
}

}  // namespace

Command stress_command() {
  return {
      .name = "stress",
      .summary = "Hold a flash sale on real servers, in real time",
      .details =
          "Client processes run the design against real Redis and a real database. Finding nothing is no "
          "proof:\nlocklab test searches for the schedules that a load test never meets.",
      .parameters = stress_parameters(),
      .examples = {"locklab stress none --requests 1000 --stock 20 --shop shop.db",
                   "locklab stress token-lua --requests 1000 --stock 20",
                   "locklab stress token-lua --requests 1000 --faults pause --lease 300ms"},
      .run = run_stress,
  };
}

}  // namespace locklab::cli
