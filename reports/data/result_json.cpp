#include "reports/data/result_json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "reports/text/console.hpp"
#include "reports/text/summary.hpp"
#include "reports/text/unknown_reason.hpp"

namespace locklab {

using Json = nlohmann::ordered_json;

namespace {

constexpr int kFormat = 1;

Json reason_json(const UnknownReason& reason, const Result& result) {
  if (reason.limit == Limit::mismatch) return {{"reason", reason.disagreement}};
  // Only an exhaustive search has limits.
  if (reason.limit == Limit::timing && result.method != Method::check)
    return {{"reason", info_of(reason.obstacle).what.en}};
  Json object{{"limit", limit_name(reason.limit)},
              {"reason", with_backticks(reason_clause(reason, result.stats).en)},
              {"advice", with_backticks(advice_for(reason, result.stats).en)}};
  if (reason.line > 0) object["line"] = reason.line;
  if (reason.limit == Limit::clients) object["covered_clients"] = reason.covered;
  return object;
}

Json finding_json(const Finding& finding, const Result& result) {
  Json object{{"property", name(finding.property)}, {"verdict", name(finding.verdict)}};
  if (finding.counterexample) object["steps"] = count_steps(finding.counterexample->events);
  if (finding.counterexample && result.scenario.any_stock && !result.design.program)
    object["stock"] = finding.counterexample->scenario.stock;
  if (finding.counterexample && result.scenario.any_clients)
    object["clients"] = finding.counterexample->scenario.clients;
  if (is_vacuous(finding, result)) object["vacuous"] = with_backticks(vacuity(finding, result).en);
  if (finding.repeats)
    object["repeats"] = {{"seen", finding.repeats->seen}, {"tried", finding.repeats->tried}};
  if (finding.reason) object.update(reason_json(*finding.reason, result));
  return object;
}

}  // namespace

Json result_object(const Result& result) {
  Json object{
      {"format", kFormat}, {"design", result.design.name}, {"scenario", scenario_json(result.scenario)}};
  if (const auto& program = result.design.program) {
    object["probe"] = {{"command", program->command}, {"real_time", program->real_time}};
    if (program->keys) object["probe"]["keys"] = *program->keys;
    if (const ClientErrors& errors = result.client_errors; errors.runs > 0)
      object["probe"]["errors"] = {
          {"runs", errors.runs}, {"ending", errors.ending}, {"output", errors.last_lines}};
  } else {
    std::vector<int> stocks = result.scenario.stocks();
    std::ranges::sort(stocks);
    if (!result.scenario.any_clients) object["stocks"] = stocks;
    object["lease_is_read"] = result.scenario.lease_is_read;
  }
  if (const Finding* first = first_violation(result); first != nullptr && first->counterexample)
    object["scenario"]["stock"] = first->counterexample->scenario.stock;
  if (result.seed) object["seed"] = *result.seed;
  object["results"] = Json::array();
  for (const Finding& finding : result.findings) object["results"].push_back(finding_json(finding, result));
  const Stats& stats = result.stats;
  object["stats"] = {{"runs", stats.runs},
                     {"cut_runs", stats.cut_runs},
                     {"states", stats.states},
                     {"seconds", stats.seconds}};
  if (result.method == Method::check) {
    object["stats"]["bytes"] = stats.bytes;
    object["time_resolution"] = duration_text(kTimeResolution);
  }
  if (std::ranges::count(result.findings, Verdict::holds, &Finding::verdict) > 0)
    object["left_out"] = left_out(result.design).en;
  if (result.dead_lines) object["dead_lines"] = Json::array();
  for (const SourceLine& line : lines_never_run(result))
    object["dead_lines"].push_back({{"line", line.number}, {"text", line.text}});
  if (result.real) object["real"] = real_object(*result.real);
  for (const Finding& finding : result.findings) {
    if (result.real && needs_other_order(finding))
      object["real"]["unconfirmed"].push_back(name(finding.property));
  }
  return object;
}

Json real_object(const RealStats& real) {
  Json object{{"server", real.server},
              {"name", real.name},
              {"runs", real.runs},
              {"commands", real.commands},
              {"mismatches", real.mismatches}};
  if (!real.zookeeper.empty()) object["zookeeper"] = real.zookeeper;
  if (real.database != RealStats{}.database) object["database"] = real.database;
  if (real.sentinel) {
    object["sentinel"] = {{"failover_ms", real.sentinel->failover.count()},
                          {"saved_lease", duration_text(real.sentinel->saved_lease)}};
  }
  return object;
}

std::string json_text(const Json& object) {
  return object.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string result_json(const Result& result) { return json_text(result_object(result)); }

Json names_json(Properties properties) {
  Json names = Json::array();
  for (const Property property : kProperties) {
    if (properties.has(property)) names.push_back(name(property));
  }
  return names;
}

}  // namespace locklab
