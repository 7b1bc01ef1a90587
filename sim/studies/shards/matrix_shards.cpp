#include "sim/studies/shards/matrix_shards.hpp"

#include "model/support/error.hpp"
#include "sim/run/replay.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kBadDesignName{"no design can be named {0}", "设计不能叫 {0}"};
constexpr DiagnosticId<> kShardHasNoDesign{"it names no design", "它没有指明任何设计"};
constexpr DiagnosticId<> kUnknownLimit{"a cell names no known limit", "某一格写着未知的上限"};
constexpr DiagnosticId<> kCellProperties{"a cell has other properties than its scenario",
                                         "某一格的性质与它的场景不符"};
constexpr DiagnosticId<> kForeignCells{"its cells are not those of its shard", "它的格子不属于这个分片"};

}  // namespace locklab::err

namespace locklab {
namespace {

MatrixPlan plan_from(const Json& designs) {
  MatrixPlan plan;
  for (const Json& row : designs) {
    const Trace subject = subject_from(row);
    // The name becomes part of a file's.
    if (subject.design.name.find_first_of(std::string_view("/\0", 2)) != std::string::npos)
      throw InputError(err::kBadDesignName(excerpt(subject.design.name)));
    plan.rows.push_back({subject.design, subject.scenario});
  }
  if (plan.rows.empty()) throw InputError(err::kShardHasNoDesign());
  plan.faults = plan.rows.front().scenario.faults;
  return plan;
}

Obstacle obstacle_in(const Json& timing) {
  if (const std::optional<Obstacle> known = obstacle_named(timing.at("obstacle").get<std::string>()))
    return *known;
  throw InputError(err::kUnknownLimit());
}

UnknownReason reason_from(const Json& cell) {
  for (const Limit limit : {Limit::states, Limit::time, Limit::memory, Limit::timing}) {
    if (cell.at("limit") == limit_name(limit))
      return {limit, obstacle_in(cell.at("timing")), cell.at("timing").at("line").get<int>()};
  }
  throw InputError(err::kUnknownLimit());
}

Finding finding_from(const Json& saved, Property property, const Json& design) {
  if (saved.at("property") != name(property)) throw InputError(err::kCellProperties());
  for (const Verdict verdict : {Verdict::holds, Verdict::not_found}) {
    if (saved.at("verdict") == name(verdict)) return {property, verdict};
  }
  for (const Limit limit : {Limit::no_entry, Limit::no_rivals, Limit::too_few_rivals}) {
    if (saved.value("limit", "") == limit_name(limit))
      return {property, Verdict::unknown, std::nullopt, UnknownReason{limit}};
  }
  if (saved.contains("timing")) return {property, Verdict::unknown, std::nullopt, reason_from(saved)};
  Json run = saved.at("counterexample");
  run["design"] = design;
  run["property"] = name(property);
  return {property, Verdict::violated, replay(trace_from(run)).trace};
}

void fill_cell(Cell& cell, const Json& saved, const Json& design) {
  Result& result = cell.result;
  if (saved.at("design") != as_utf8(result.design.name) || saved.at("fault") != column_name(cell.fault))
    throw InputError(err::kForeignCells());
  for (const Property property : kProperties) {
    if (result.scenario.properties.has(property))
      result.findings.push_back(
          finding_from(saved.at("results").at(result.findings.size()), property, design));
  }
  result.exercised = exercised_in(saved.at("results"));
  const Json& stats = saved.at("stats");
  result.stats = {.runs = whole_number(stats.at("runs")),
                  .cut_runs = whole_number(stats.at("cut_runs")),
                  .states = whole_number(stats.at("states")),
                  .seconds = stats.at("seconds").get<double>(),
                  .bytes = whole_number(stats.at("bytes"))};
  if (saved.at("method") != "exhaustive") {
    cell.gave_up = reason_from(saved);
    result.seed = whole_number(saved.at("seed"));
  }
  if (!saved.contains("dead_lines")) return;
  result.dead_lines.emplace();
  for (const Json& dead : saved.at("dead_lines")) result.dead_lines->push_back(dead.at("line").get<int>());
}

}  // namespace

std::pair<MatrixPlan, MatrixOptions> matrix_search_of(const ShardFile& file) {
  return file.read([&search = file.search()] {
    const auto switched_off = search.at("no-reduce").get<std::vector<bool>>();
    const auto is_on = [&](std::size_t place) {
      return place >= switched_off.size() || !switched_off[place];
    };
    MatrixOptions options{.check = {.max_states = whole_number(search.at("max-states")),
                                    .max_bytes = whole_number(search.at("max-memory")),
                                    .reductions = {is_on(0), is_on(1), is_on(2), is_on(3), is_on(4), is_on(6),
                                                   is_on(5), is_on(7)}},
                          .runs = whole_number(search.at("runs")),
                          .seed = whole_number(search.at("seed"))};
    if (const auto limit = search.at("time-limit").get<std::string>(); limit != "none")
      options.check.time_limit = parse_duration(limit, "its time limit");
    return std::pair(plan_from(search.at("designs")), options);
  });
}

Matrix merge_matrix_shards(const std::vector<ShardFile>& files) {
  const Json& search = files.front().search();
  Matrix matrix{files.front().read([&] { return plan_from(search.at("designs")); })};
  const std::size_t width = matrix.plan.columns().size();
  matrix.cells.resize(matrix.plan.size());
  for (const ShardFile& file : files) {
    file.read([&] {
      for (std::size_t nth = 0; nth < file.shard.share(matrix.cells.size()); ++nth) {
        const std::size_t number = file.shard.piece(nth);
        matrix.cells[number] = matrix.plan.blank_cell(number);
        fill_cell(matrix.cells[number], file.object.at("cells").at(nth),
                  search.at("designs").at(number / width).at("design"));
      }
    });
  }
  return matrix;
}

}  // namespace locklab
