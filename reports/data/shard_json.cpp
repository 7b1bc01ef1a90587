#include "reports/data/shard_json.hpp"

#include "reports/data/result_json.hpp"
#include "reports/matrix/json.hpp"
#include "sim/studies/shards/shard_file.hpp"

namespace locklab {
namespace {

Json obstacle_object(const UnknownReason& reason) {
  return {{"obstacle", info_of(reason.obstacle).name}, {"line", reason.line}};
}

Json matrix_search(const MatrixPlan& plan, const MatrixOptions& options) {
  Json designs = Json::array();
  for (const auto& [design, scenario] : plan.rows) designs.push_back(subject_object(design, scenario));
  const CheckOptions& limits = options.check;
  const auto [symmetry, tokens, partial_order, abstraction, idle_calls, estimates, memo, views] =
      limits.reductions;
  return {{"designs", designs},
          {"max-states", limits.max_states},
          {"time-limit", limits.time_limit ? duration_text(*limits.time_limit) : "none"},
          {"max-memory", limits.max_bytes},
          {"no-reduce",
           {!symmetry, !tokens, !partial_order, !abstraction, !idle_calls, !memo, !estimates, !views}},
          {"runs", options.runs},
          {"seed", options.seed}};
}

// What a cell's public fields leave out. The design is in the file once, and not in every counterexample.
void add_evidence(Json& object, const Cell& cell) {
  if (cell.gave_up) object["timing"] = obstacle_object(*cell.gave_up);
  for (std::size_t i = 0; i < cell.result.findings.size(); ++i) {
    if (const auto& reason = cell.result.findings[i].reason; reason && reason->limit == Limit::timing)
      object["results"][i]["timing"] = obstacle_object(*reason);
    const std::optional<Trace>& run = cell.result.findings[i].counterexample;
    if (!run) continue;
    Json& saved = object["results"][i]["counterexample"] = trace_object(*run);
    saved.erase("design");
  }
}

}  // namespace

std::string test_shard_json(const Result& result, const SearchOptions& options, const Sweep& swept,
                            const std::optional<RealStats>& real) {
  Json object = result_object(result);
  for (std::size_t i = 0; i < result.findings.size(); ++i) {
    const auto runs = swept.violations.find(result.findings[i].property);
    if (runs != swept.violations.end()) object["results"][i]["first_runs"] = runs->second;
    const auto unserved = swept.unserved.find(result.findings[i].property);
    if (unserved != swept.unserved.end()) object["results"][i]["unserved_runs"] = unserved->second;
  }
  object["shard"] = shard_object("test", options.shard,
                                 {{"design", subject_object(result.design, result.scenario)},
                                  {"runs", options.runs},
                                  {"seed", options.seed},
                                  {"real", real.has_value()}});
  if (real) object["shard"]["real"] = real_object(*real);
  return json_text(object);
}

std::string matrix_shard_json(const Matrix& part, const MatrixOptions& options) {
  Json object = matrix_object(part, false);
  for (std::size_t i = 0; i < part.cells.size(); ++i) add_evidence(object["cells"][i], part.cells[i]);
  object["shard"] = shard_object("matrix", options.shard, matrix_search(part.plan, options));
  return json_text(object);
}

}  // namespace locklab
