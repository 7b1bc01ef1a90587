#include "cli/scenario_flags.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/files.hpp"
#include "model/error.hpp"
#include "model/json_file.hpp"

namespace locklab::cli {
namespace {

constexpr std::size_t kScenarioLimitKib = 64;

std::string flag_for(const SettingInfo& setting) { return fmt::format("--{}", setting.name); }

Settings read_scenario_file(const std::string& path) {
  const std::string text = read_file(path, "scenario", kScenarioLimitKib);
  try {
    Settings settings = settings_from_json(parse_json_file(text));
    make_scenario(settings);  // so that a bad value is blamed on the file
    return settings;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path, error.what()));
  }
}

}  // namespace

std::vector<Parameter> with_scenario_flags(std::vector<Parameter> parameters) {
  const std::string group = "Scenario (a design may have defaults of its own)";
  const Settings defaults = settings_from_json(scenario_json(Scenario{}));
  for (const SettingInfo& setting : setting_infos()) {
    const std::string help = fmt::format("{}{}({})", setting.help, setting.kind == "LIST" ? "\n" : " ",
                                         defaults.find(setting.name)->second);
    parameters.push_back({flag_for(setting), std::string(setting.kind), help, false, group});
  }
  parameters.push_back(
      {"--scenario", "FILE", "A JSON object with these names; flags override it", false, group});
  return parameters;
}

Settings chosen_settings(const Design& design, const Arguments& arguments) {
  Settings settings;
  for (const SettingInfo& setting : setting_infos()) {
    const std::string flag = flag_for(setting);
    if (arguments.has(flag)) settings.emplace(setting.name, arguments.text(flag));
  }
  // Neither merge nor insert replaces a value that is there.
  if (arguments.has("--scenario")) settings.merge(read_scenario_file(arguments.text("--scenario")));
  settings.insert(design.defaults.begin(), design.defaults.end());
  return settings;
}

Scenario scenario_against(const Trace& saved, const Design& changed) {
  Settings settings = settings_for(saved.scenario, saved.design.defaults);
  settings.insert(changed.defaults.begin(), changed.defaults.end());
  settings.merge(settings_from_json(scenario_json(saved.scenario)));
  Scenario scenario = make_scenario(settings);
  scenario.faults = saved.scenario.faults;
  scenario.properties = saved.scenario.properties;
  return scenario;
}

}  // namespace locklab::cli
