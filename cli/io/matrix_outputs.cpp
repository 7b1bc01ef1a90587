#include "cli/io/matrix_outputs.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/flags/check_flags.hpp"
#include "cli/flags/flags.hpp"
#include "cli/flags/scenario_flags.hpp"
#include "cli/io/check_meter.hpp"
#include "cli/io/console.hpp"
#include "model/support/error.hpp"
#include "real/system/memory_limit.hpp"
#include "reports/data/result_json.hpp"
#include "reports/matrix/json.hpp"
#include "reports/matrix/page.hpp"
#include "reports/matrix/text.hpp"

namespace locklab::cli {

std::vector<Parameter> with_cell_flags(std::vector<Parameter> parameters, const MatrixOptions& defaults) {
  const std::string group = "The random search of a cell that reaches a limit";
  parameters = with_check_flags(std::move(parameters), defaults.check);
  parameters.push_back(
      {"--runs", "N", fmt::format("How many schedules to try ({})", defaults.runs), false, group});
  parameters.push_back({"--seed", "N", fmt::format("Which schedules ({})", defaults.seed), false, group});
  return parameters;
}

MatrixOptions matrix_options(const Arguments& arguments, MatrixOptions options) {
  options.check = check_options(arguments, options.check);
  options.runs = given_runs(arguments).value_or(options.runs);
  options.seed = given_seed(arguments).value_or(options.seed);
  options.jobs = jobs(arguments);
  return options;
}

MatrixPlan matrix_plan(const std::vector<Design>& designs, const Arguments& arguments) {
  MatrixPlan plan = plan_matrix(designs, given_settings(arguments));
  std::vector<Scenario> scenarios;
  for (const MatrixPlan::Row& row : plan.rows) scenarios.push_back(row.scenario);
  require_faults_can_strike(arguments, scenarios);
  return plan;
}

Matrix search_with_progress(const MatrixPlan& plan, MatrixOptions options, Language spoken) {
  Progress progress(options.shard.share(plan.size()), std::string(pick(spoken, "cells", "格")));
  options.progress = [&progress](std::uint64_t done) { progress.update(done); };
  const MemoryLimit memory(options.check);
  return search_matrix(plan, options);
}

MatrixOutputs::MatrixOutputs(const Arguments& arguments)
    : language_(language(arguments)), json_(arguments.has("--json")), real_(real_replay(arguments)) {
  if (arguments.has("--html")) site_.emplace(arguments, arguments.text("--html"));
}

void MatrixOutputs::show(Matrix matrix) const {
  try {
    if (real_) confirm_matrix(matrix, *real_);
  } catch (const Mismatch&) {
    // A model that a server contradicts gives no verdict.
    if (json_) print(json_text(matrix_object({.plan = matrix.plan, .real = real_->stats()}, false)));
    throw;
  }
  print(json_ ? json_text(matrix_object(matrix, site_.has_value())) : matrix_text(matrix, language_));
  if (!site_) return;
  site_->add(matrix);
  site_->finish(matrix_page(matrix, language_));
  if (!json_) print(site_->invitation());
}

}  // namespace locklab::cli
