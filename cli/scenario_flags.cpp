#include "cli/scenario_flags.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "cli/files.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace locklab::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kScenarioLimitKib = 64;

std::string flag_for(const SettingInfo& setting) { return fmt::format("--{}", setting.name); }

Json parse_scenario(const std::string& text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError("the file is saved as UTF-16: save it as UTF-8");
  }
  // Left alone, the parser would keep the last of two values and say nothing.
  std::set<std::string> keys;
  const auto check = [&keys](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > 2) throw InputError("a setting must be a number, a string or a list of names");
    if (depth == 1 && event == Json::parse_event_t::key && !keys.insert(parsed.get<std::string>()).second) {
      throw InputError(fmt::format("{} is set twice: keep one", excerpt(parsed.get<std::string>())));
    }
    return true;
  };
  try {
    return Json::parse(text, check, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError("it is not valid JSON:" + as_utf8(cause.substr(cause.find(']') + 1)));
  }
}

Settings read_scenario_file(const std::string& path) {
  const std::string text = read_file(path, "scenario", kScenarioLimitKib);
  try {
    Settings settings = settings_from_json(parse_scenario(text));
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

}  // namespace locklab::cli
