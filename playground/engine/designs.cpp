// What there is to choose from, and what a design says of itself.

#include "files/inputs.hpp"
#include "files/zip.hpp"
#include "playground/engine/commands.hpp"
#include "reports/text/catalogue.hpp"
#include "reports/words/vocabulary.hpp"

namespace locklab::playground {
namespace {

Json groups_json() {
  Json groups = Json::array();
  for (const Group group : kGroups) {
    Json designs = Json::array();
    for (const BuiltIn& entry : catalogue(group)) {
      const Design design = open_built_in(entry);
      const Claim* lesson = claim_of_lesson(design);
      if (lesson == nullptr && !design.claims.empty()) lesson = &design.claims.front();
      designs.push_back({{"name", entry.name},
                         {"title", words(plain(design.title))},
                         {"source", entry.source},
                         {"settings", lesson != nullptr ? lesson->settings : Settings{}}});
    }
    groups.push_back({{"title", words(group_heading(group))}, {"designs", designs}});
  }
  return groups;
}

Json names_in(const auto& members) {
  Json names = Json::array();
  for (const auto member : members) names.push_back(name(member));
  return names;
}

Json choices_of(const SettingInfo& setting) {
  if (setting.name == "persistence") return names_in(kPersistences);
  if (setting.name == "wait-scope") return names_in(kWaitScopes);
  return setting.name == "isolation" ? names_in(kIsolations) : Json::array();
}

}  // namespace

Json answer_catalogue(const Json& /*request*/) {
  Json answer{{"groups", groups_json()}};
  for (const BuiltInLab& lab : built_in_labs()) answer["labs"].push_back(answer_lab({{"lab", lab.name}}));
  for (const Fault fault : kFaults)
    answer["faults"].push_back(
        {{"name", name(fault)}, {"term", words(term(fault))}, {"help", words(effect(fault))}});
  for (const Property property : kProperties) {
    answer["properties"].push_back(
        {{"name", name(property)}, {"term", words(term(property))}, {"help", words(definition(property))}});
  }
  for (const SettingInfo& setting : setting_infos())
    answer["settings"].push_back(
        {{"name", setting.name}, {"help", words(help(setting))}, {"choices", choices_of(setting)}});
  return answer;
}

// A design with a mistake opens too, so that it can be mended. What is no text is refused as everywhere.
Json answer_read(const Json& request) {
  const std::string bytes = read_design_file(request.at("design"));
  if (bytes.find('\0') != std::string::npos) open_design(request.at("design"));
  return {{"source", from_utf8_or_gbk(bytes)}};
}

Json answer_inspect(const Json& request) {
  const Design design = open_design(request.at("design"));
  const Scenario scenario =
      scenario_for(design, settings_from_json(request.at("settings")), AnyClients::taken);
  Settings settings = settings_from_json(scenario_json(scenario));
  if (scenario.any_stock) settings.erase("stock");
  if (scenario.any_jump) settings.erase("jump");
  return {{"settings", settings}};
}

}  // namespace locklab::playground
