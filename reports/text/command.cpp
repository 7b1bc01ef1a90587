#include "reports/text/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "reports/words/characters.hpp"
#include "sim/random/probe_plan.hpp"

namespace locklab {
namespace {

bool needs_no_quotes(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view("_-+.,/:@").find(letter) != std::string_view::npos;
}

// A file whose name begins with a dash would be read as a flag.
std::string path_argument(const std::string& path) {
  return shell_quoted(path.starts_with('-') ? "./" + path : path);
}

std::string replay_command(const Result& result, const ReportOptions& options) {
  std::string command = "locklab replay " + path_argument(options.trace_file);
  if (options.changed_design) command += " --design " + path_argument(result.design.file);
  return command;
}

std::string probe_command(const ClientProgram& program, const Scenario& scenario) {
  Settings flags = settings_for(scenario, usual_probe_settings());
  std::erase_if(flags, [](const auto& flag) { return !is_probe_setting(flag.first); });
  std::string command = program.real_time ? "locklab probe --real-time" : "locklab probe";
  if (program.keys && program.keys_are_given) flags["key"] = fmt::format("{}", fmt::join(*program.keys, ","));
  for (const auto& [flag, value] : flags) command += fmt::format(" --{} {}", flag, shell_quoted(value));
  return command;
}

// A fault that cannot strike may be one of `all`, but may not be named.
std::string faults_argument(Scenario scenario) {
  if (scenario.faults == Faults(kFaults)) return "all";
  for (const Fault fault : kFaults) {
    if (why_fault_cannot_strike(fault, scenario)) scenario.faults.remove(fault);
  }
  return settings_from_json(scenario_json(scenario)).at("faults");
}

std::string search_command(const Trace& run, const Result& result, const ReportOptions& options) {
  // --trace saves the counterexample of the first violated property.
  Scenario scenario = result.scenario;
  const Finding* first = first_violation(result);
  if (run.property && first != nullptr && first->property != run.property)
    scenario.properties = {*run.property};

  std::string command =
      result.design.program
          ? probe_command(*result.design.program, scenario)
          : scenario_command(result.method == Method::check ? "check" : "test", result.design, scenario);
  for (const auto& [flag, value] : options.check_flags)
    command += fmt::format(" {} {}", flag, shell_quoted(value));
  if (options.runs) command += fmt::format(" --runs {}", *options.runs);
  if (result.seed) command += fmt::format(" --seed {}", *result.seed);
  return command + " --trace " +
         path_argument((result.design.program ? "probe" : result.design.name) + ".trace.json");
}

}  // namespace

std::string shell_quoted(std::string_view word) {
  if (!word.empty() && std::ranges::all_of(word, needs_no_quotes)) return std::string(word);
  const bool spelt_out = printable(word) != word;
  std::string quoted = spelt_out ? "$'" : "'";
  for (const char letter : word) {
    if (spelt_out && !needs_no_quotes(letter)) {
      quoted += fmt::format("\\x{:02x}", static_cast<unsigned char>(letter));
    } else {
      quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
  }
  return quoted + "'";
}

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_quoted(word);
  return line;
}

std::string scenario_command(std::string_view verb, const Design& design, const Scenario& scenario) {
  Settings flags = settings_for(scenario, design.defaults);
  if (!scenario.faults.meets({Fault::client_clock, Fault::server_clock})) flags.erase("jump");
  if (flags.contains("faults")) flags["faults"] = faults_argument(scenario);
  // An invariant is among the properties that are judged unless a flag names some.
  if (design.has_invariant && asks_all_properties(design.defaults)) {
    flags.erase("property");
    if (scenario_for(design, flags).properties != scenario.properties)
      flags["property"] = settings_from_json(scenario_json(scenario)).at("property");
  }
  std::string command = fmt::format("locklab {} {}", verb, path_argument(design.file));
  for (const auto& [flag, value] : flags) command += fmt::format(" --{} {}", flag, shell_quoted(value));
  return command;
}

std::string reproducing_command(const Trace& run, const Result& result, const ReportOptions& options) {
  const std::string command =
      options.trace_file.empty() ? search_command(run, result, options) : replay_command(result, options);
  return result.design.program ? command + " -- " + shell_line(result.design.program->command) : command;
}

}  // namespace locklab
