#include "cli/io/matrix_outputs.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "cli/flags/check_flags.hpp"
#include "cli/flags/flags.hpp"
#include "cli/flags/scenario_flags.hpp"
#include "cli/io/check_meter.hpp"
#include "cli/io/console.hpp"
#include "model/support/error.hpp"
#include "model/support/text.hpp"
#include "real/system/memory_limit.hpp"
#include "reports/data/result_json.hpp"
#include "reports/matrix/json.hpp"
#include "reports/matrix/page.hpp"
#include "reports/matrix/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kTwoDesignsOneName{
    "two designs are named {0}, and each row needs a name of its own: leave one out, or rename its file",
    "有两个设计都叫 {0}，而每一行需要不同的名字：请去掉一个，或给文件改名"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

// Fewer runs than for one test, so that the few cells that need them do not take most of the time.
MatrixOptions cell_defaults(std::uint64_t states) { return {.check = {.max_states = states}, .runs = 4'000}; }

}  // namespace

std::vector<Parameter> with_cell_flags(std::vector<Parameter> parameters, std::uint64_t states) {
  const MatrixOptions defaults = cell_defaults(states);
  const std::string group = "The random search of a cell that reaches a limit";
  parameters = with_check_flags(std::move(parameters), defaults.check);
  parameters.push_back(
      {"--runs", "N", fmt::format("How many schedules to try ({})", defaults.runs), false, group});
  parameters.push_back({"--seed", "N", fmt::format("Which schedules ({})", defaults.seed), false, group});
  return parameters;
}

MatrixOptions matrix_options(const Arguments& arguments, std::uint64_t states) {
  MatrixOptions options = cell_defaults(states);
  options.check = check_options(arguments, options.check);
  options.runs = given_runs(arguments).value_or(options.runs);
  options.seed = given_seed(arguments).value_or(options.seed);
  options.jobs = jobs(arguments);
  return options;
}

MatrixPlan matrix_plan(const std::vector<Design>& designs, const Arguments& arguments) {
  MatrixPlan plan;
  // Read once, since the scenario's file may be a pipe.
  const Settings given = given_settings(arguments);
  if (given.contains("faults")) plan.faults = make_scenario(given).faults;
  std::set<std::string> names;
  std::vector<Scenario> scenarios;
  for (const Design& design : designs) {
    if (!names.insert(design.name).second) {
      throw InputError(err::kTwoDesignsOneName(excerpt(design.name)));
    }
    plan.rows.push_back({design, scenario_for(design, given)});
    plan.rows.back().scenario.faults = plan.faults;
    scenarios.push_back(plan.rows.back().scenario);
  }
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
