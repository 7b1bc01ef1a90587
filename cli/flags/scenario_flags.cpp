#include "cli/flags/scenario_flags.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "files/files.hpp"
#include "model/support/common_errors.hpp"
#include "model/support/error.hpp"
#include "model/support/json_file.hpp"
#include "model/support/text.hpp"
#include "sim/studies/usual.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kScenarioFile{"scenario", "场景"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

constexpr std::size_t kScenarioLimitKib = 64;

std::string flag_for(const SettingInfo& setting) { return fmt::format("--{}", setting.name); }

Parameter with_choices(const Parameter& flag, Driver driver) {
  const auto named = [](auto member) { return name(member); };
  if (flag.name == "--faults")
    return flag.among(names_of(faults_of(driver)))
        .among(driver == Driver::stress ? std::vector{"none"} : std::vector{"all", "none"});
  if (flag.name == "--property") return flag.among(names_of(properties_of(driver))).among(std::array{"all"});
  if (flag.name == "--wait-scope") return flag.among(kWaitScopes, named);
  if (flag.name == "--isolation") return flag.among(kIsolations, named);
  return flag.name == "--persistence" ? flag.among(kPersistences, named) : flag;
}

Settings read_scenario_file(const std::string& path) {
  const std::string text = read_file(path, err::kScenarioFile(), kScenarioLimitKib);
  try {
    Settings settings = settings_from_json(parse_json_file(text));
    make_scenario(settings, AnyClients::taken);  // so that a bad value is blamed on the file
    return settings;
  } catch (const InputError& error) {
    throw InputError(err::kInFile(path, error.cause));
  }
}

}  // namespace

std::vector<Parameter> with_scenario_flags(std::vector<Parameter> parameters, Driver driver,
                                           const Settings& own_defaults) {
  const std::string group = "Scenario (a design may have defaults of its own)";
  Settings defaults = settings_from_json(scenario_json(Scenario{}));
  defaults.insert({{"recovery", "none"}, {"fault-length", "any"}, {"wait-scope", "either"}});
  defaults["stock"] = "each from 0 to the number of requests";
  defaults["jump"] = "just past the design's own times, both ways";
  for (const auto& [setting, value] : own_defaults) defaults[setting] = value;
  for (const SettingInfo& setting : setting_infos()) {
    const std::string help = fmt::format("{}{}({})", setting.help, setting.kind == "LIST" ? "\n" : " ",
                                         defaults.find(setting.name)->second);
    parameters.push_back(
        with_choices({flag_for(setting), std::string(setting.kind), help, false, group}, driver));
  }
  parameters.push_back(
      {"--scenario", "FILE", "A JSON object with these names; flags override it", false, group});
  return parameters;
}

Settings given_settings(const Arguments& arguments) {
  Settings settings;
  for (const SettingInfo& setting : setting_infos()) {
    const std::string flag = flag_for(setting);
    if (arguments.has(flag)) settings.emplace(setting.name, arguments.text(flag));
  }
  // Merging replaces no value that is there.
  if (arguments.has("--scenario")) settings.merge(read_scenario_file(arguments.text("--scenario")));
  return settings;
}

void require_faults_can_strike(const Arguments& arguments, const std::vector<Scenario>& scenarios) {
  if (!arguments.has("--faults") || folded(arguments.text("--faults")) == "all") return;
  require_each_fault_can_strike(scenarios);
}

}  // namespace locklab::cli
