#include "reports/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "reports/words/characters.hpp"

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

std::string search_command(const Trace& run, const Result& result, const ReportOptions& options) {
  // --trace saves the counterexample of the first violated property.
  Scenario scenario = result.scenario;
  const Finding* first = first_violation(result);
  if (run.property && first != nullptr && first->property != run.property)
    scenario.properties = {*run.property};

  std::string command = fmt::format("locklab {} {}", result.method == Method::check ? "check" : "test",
                                    path_argument(result.design.file));
  for (const auto& [flag, value] : settings_for(scenario, result.design.defaults)) {
    command += fmt::format(" --{} {}", flag, shell_quoted(value));
  }
  for (const auto& [flag, value] : options.check_flags)
    command += fmt::format(" {} {}", flag, shell_quoted(value));
  if (options.runs) command += fmt::format(" --runs {}", *options.runs);
  if (result.seed) command += fmt::format(" --seed {}", *result.seed);
  return command + " --trace " + path_argument(result.design.name + ".trace.json");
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

std::string reproducing_command(const Trace& run, const Result& result, const ReportOptions& options) {
  return options.trace_file.empty() ? search_command(run, result, options) : replay_command(result, options);
}

}  // namespace locklab
