#include "reports/text/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/support/error.hpp"
#include "reports/data/result_json.hpp"
#include "reports/text/command.hpp"
#include "reports/text/console.hpp"
#include "reports/text/summary.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kDesignLabelWidth = 11;

std::string_view incident_of(const ListedDesign& listed) {
  return listed.entry != nullptr ? listed.entry->incident : "";
}

// A claim with "all" spelt out as the properties that its scenario judges.
struct CheckedClaim {
  Scenario scenario;
  Properties violated;
  Properties holds;
};

CheckedClaim spell_out(const Design& design, const Claim& claim) {
  CheckedClaim checked{claimed_scenario(design, claim)};
  for (const Property property : kProperties) {
    if (!checked.scenario.properties.has(property)) continue;
    (claim.violated.has(property) ? checked.violated : checked.holds).add(property);
  }
  return checked;
}

void write_claims(Console& console, const Design& design) {
  if (design.claims.empty()) return;
  console.line();
  console.write(msg::kIntroduces(msg::kClaims()));
  for (const Claim& claim : design.claims) {
    const auto [scenario, violated, holds] = spell_out(design, claim);
    console.line("  " + scenario_command("check", design, scenario));
    if (!violated.empty()) console.write("      ", msg::kClaimViolated(property_names(violated)));
    if (!holds.empty()) console.write("      ", msg::kTheseHold(property_names(holds)));
  }
}

Json listed_json(const ListedDesign& listed) {
  const auto both = [](const Bilingual& text) { return Json{{"en", text.en}, {"zh", text.zh}}; };
  const auto or_null = [](std::string_view text) { return text.empty() ? Json() : Json(text); };
  const Design& design = listed.design;
  return {{"name", design.name},
          {"title", both(design.title)},
          {"lesson", both(design.lesson)},
          {"group", or_null(listed.entry != nullptr ? name(listed.entry->group) : "")},
          {"source", or_null(design.origin)},
          {"mended_by", or_null(design.mended_by)},
          {"incident", or_null(incident_of(listed))}};
}

}  // namespace

Phrase group_heading(Group group) {
  switch (group) {
    case Group::ladder:
      return msg::kLadderGroup();
    case Group::tutorials:
      return msg::kTutorialsGroup();
    case Group::sharing:
      return msg::kSharingGroup();
    case Group::incidents:
      return msg::kIncidentsGroup();
  }
  broken("every group has a heading");
}

std::string catalogue_text(std::span<const ListedDesign> designs, Language language) {
  Console console(language);
  for (const Group group : kGroups) {
    console.write(msg::kIntroduces(group_heading(group)));
    std::size_t width = 0;
    for (const BuiltIn& entry : catalogue(group)) width = std::max(width, entry.name.size());
    for (const auto& [design, entry] : designs) {
      if (entry->group != group) continue;
      console.write(fmt::format("  {:{}}  ", design.name, width), plain(design.title));
      console.write(fmt::format("  {:{}}  ", "", width), plain(design.lesson));
    }
    console.line();
  }
  console.write(msg::kHowToShow(code("locklab show NAME")));
  return console.text();
}

std::string catalogue_json(std::span<const ListedDesign> designs) {
  Json rows = Json::array();
  for (const ListedDesign& listed : designs) rows.push_back(listed_json(listed));
  return json_text({{"format", 1}, {"designs", rows}});
}

std::string design_text(const ListedDesign& listed, Language language) {
  const Design& design = listed.design;
  Console console(language);
  console.write(design_heading(design));
  for (const auto& [label, text] :
       {Fact{msg::kLesson(), plain(design.lesson)}, Fact{msg::kIncidentLabel(), plain(incident_of(listed))},
        Fact{msg::kSourceLabel(), plain(design.origin)},
        Fact{msg::kMendedLabel(), plain(design.mended_by)}}) {
    if (!text.empty()) console.write("  " + console.padded(label, kDesignLabelWidth), text);
  }
  write_claims(console, design);
  console.line();
  int number = 0;
  for (const std::string& line : printable_lines(design.source))
    console.line(fmt::format("{:>4}{}{}", ++number, line.empty() ? "" : "  ", line));
  return console.text();
}

std::string design_json(const ListedDesign& listed) {
  const Design& design = listed.design;
  Json object{{"format", 1}};
  object.update(listed_json(listed));
  object["claims"] = Json::array();
  for (const Claim& claim : design.claims) {
    const auto [scenario, violated, holds] = spell_out(design, claim);
    object["claims"].push_back({{"command", scenario_command("check", design, scenario)},
                                {"scenario", scenario_json(scenario)},
                                {"violated", names_json(violated)},
                                {"holds", names_json(holds)}});
  }
  object["code"] = design.source;
  return json_text(object);
}

}  // namespace locklab
