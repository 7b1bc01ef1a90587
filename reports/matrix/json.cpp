#include "reports/matrix/json.hpp"

#include <nlohmann/json.hpp>

#include "reports/data/result_json.hpp"
#include "reports/matrix/notes.hpp"
#include "reports/text/unknown_reason.hpp"

namespace locklab {
namespace {

using Json = nlohmann::ordered_json;

Json cell_object(const Cell& cell, bool with_pages) {
  const Result& result = cell.result;
  Json object{{"design", result.design.name},
              {"fault", column_name(cell.fault)},
              {"method", cell.gave_up ? "random" : "exhaustive"}};
  if (cell.gave_up) {
    object["limit"] = limit_name(cell.gave_up->limit);
    object["reason"] = reason_clause(*cell.gave_up, result.stats).en;
  }
  object.update(result_object(result));
  object.erase("format");
  for (std::size_t i = 0; with_pages && i < result.findings.size(); ++i) {
    if (!result.findings[i].counterexample) continue;
    const std::string stem = counterexample_name(cell, result.findings[i].property);
    object["results"][i].update({{"page", stem + ".html"}, {"trace", stem + ".json"}});
  }
  return object;
}

}  // namespace

Json matrix_object(const Matrix& matrix, bool with_pages) {
  Json object{{"format", 1}, {"designs", Json::array()}, {"faults", Json::array()}, {"cells", Json::array()}};
  for (const MatrixPlan::Row& row : matrix.plan.rows) object["designs"].push_back(row.design.name);
  for (const Column column : matrix.plan.columns()) object["faults"].push_back(column_name(column));
  Stats total;
  for (const Cell& cell : matrix.cells) {
    object["cells"].push_back(cell_object(cell, with_pages));
    total.runs += cell.result.stats.runs;
    total.states += cell.result.stats.states;
    total.seconds += cell.result.stats.seconds;
  }
  object["stats"] = {{"runs", total.runs}, {"states", total.states}, {"seconds", total.seconds}};
  if (matrix.real) object["real"] = real_object(*matrix.real);
  return object;
}

}  // namespace locklab
