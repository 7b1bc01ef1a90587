#include <algorithm>

#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/flags/scenario_flags.hpp"
#include "cli/io/console.hpp"
#include "cli/io/matrix_outputs.hpp"
#include "files/inputs.hpp"
#include "reports/data/shard_json.hpp"

namespace locklab::cli {
namespace {

std::vector<Design> chosen_designs(const Arguments& arguments) {
  if (!arguments.has("DESIGN...")) return ladder_designs();
  std::vector<Design> designs;
  for (const std::string& design : arguments.texts("DESIGN...")) designs.push_back(open_design(design));
  return designs;
}

ExitCode run_matrix(const Arguments& arguments) {
  const MatrixPlan plan = matrix_plan(chosen_designs(arguments), arguments);
  MatrixOptions options = matrix_options(arguments);
  if (const std::optional<Shard> shard =
          given_shard(arguments, {"--html", "--real", "--server", "--database"})) {
    options.shard = *shard;
    print(matrix_shard_json(search_with_progress(plan, options, language(arguments)), options));
  } else {
    const MatrixOutputs outputs(arguments);
    outputs.show(search_with_progress(plan, options, language(arguments)));
  }
  return ExitCode::ok;
}

std::vector<Parameter> matrix_parameters() {
  std::vector<Parameter> parameters = with_cell_flags(with_scenario_flags({
      {"DESIGN...", "", "Built-in designs or .lua files, one for each row (the ladder)"},
      jobs_flag(),
      shard_flag(),
      {"--real", "", "Replay on real Redis servers each counterexample that they can replay"},
      server_flag(),
      database_flag(),
      {"--html", "DIR", "Write index.html, and a page and a trace for each counterexample"},
      json_flag(),
  }));
  std::ranges::find(parameters, "--faults", &Parameter::name)->help =
      "The columns after that of no fault, such as crash,pause (all)";
  return parameters;
}

}  // namespace

Command matrix_command() {
  return {
      .name = "matrix",
      .summary = "Put designs against faults, in one table",
      .details =
          "Each cell is one design under one kind of fault. It is searched exhaustively, and at random if\n"
          "that reaches a limit. Each cell says which.",
      .parameters = matrix_parameters(),
      .examples = {"locklab matrix --html site",
                   "locklab matrix set-nx-px token-lua --faults crash,pause --property foreign-release",
                   "locklab matrix setnx token-lua --faults crash --shard 1/2 > part-1.json",
                   "locklab matrix setnx token-lua --faults crash --shard 2/2 > part-2.json"},
      .run = run_matrix,
  };
}

}  // namespace locklab::cli
