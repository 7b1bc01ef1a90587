#include "reports/result_json.hpp"

#include <nlohmann/json.hpp>

namespace locklab {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

Json finding_json(const Finding& finding) {
  Json object{{"property", name(finding.property)}, {"verdict", name(finding.verdict)}};
  if (finding.counterexample) object["steps"] = count_steps(finding.counterexample->events);
  if (finding.doubt) object["reason"] = finding.doubt->what;
  return object;
}

}  // namespace

std::string result_json(const Result& result) {
  Json object{
      {"format", kFormat}, {"design", result.design.name}, {"scenario", scenario_json(result.scenario)}};
  if (result.seed) object["seed"] = *result.seed;
  object["results"] = Json::array();
  for (const Finding& finding : result.findings) object["results"].push_back(finding_json(finding));
  const Stats& stats = result.stats;
  object["stats"] = {{"runs", stats.runs},
                     {"cut_runs", stats.cut_runs},
                     {"states", stats.states},
                     {"seconds", stats.seconds}};
  if (const auto& real = result.real) {
    object["real"] = {{"server", real->server},
                      {"runs", real->runs},
                      {"commands", real->commands},
                      {"mismatches", real->mismatches}};
  }
  return object.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace locklab
