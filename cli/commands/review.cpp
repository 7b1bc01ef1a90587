#include "reports/studies/review.hpp"

#include <algorithm>

#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/flags/scenario_flags.hpp"
#include "cli/io/check_meter.hpp"
#include "cli/io/console.hpp"
#include "cli/io/matrix_outputs.hpp"
#include "cli/io/outputs.hpp"
#include "files/inputs.hpp"
#include "real/system/memory_limit.hpp"

namespace locklab::cli {
namespace {

ExitCode run_review(const Arguments& arguments) {
  const MatrixPlan plan = matrix_plan({open_design(arguments.text("DESIGN"))}, arguments);
  MatrixOptions options = matrix_options(arguments, usual_review_options());
  const std::optional<OutputFile> page = output_file(arguments, "--html");
  const Language spoken = language(arguments);

  const Review done = [&] {
    Progress progress(plan.size(), std::string(pick(spoken, "faults", "种故障")));
    options.progress = [&progress](std::uint64_t cells) { progress.update(cells); };
    const MemoryLimit memory(options.check);
    return review(plan, options);
  }();
  print(arguments.has("--json") ? review_json(done) : review_text(done, spoken));
  if (page) write_and_tell(*page, review_page(done, spoken), spoken);
  return ExitCode::ok;
}

}  // namespace

Command review_command() {
  std::vector<Parameter> parameters = with_cell_flags(
      with_scenario_flags(
          {design_operand(), jobs_flag(), {"--html", "FILE", "Write the review as a page"}, json_flag()}),
      usual_review_options());
  std::ranges::find(parameters, "--faults", &Parameter::name)->help =
      "The faults to try, one at a time (all)";
  return {
      .name = "review",
      .summary = "Say on one page what a design survives, and within which margins",
      .details =
          "It gives the faults that the design survives and those that break it, each with its cause; the\n"
          "shortest safe lease, the longest safe pause and how long a crash blocks it; whether it holds for\n"
          "any number of clients; and the built-in designs that do better.",
      .parameters = std::move(parameters),
      .examples = {"locklab review token-lua --faults crash,pause --clients 2 --html review.html"},
      .run = run_review,
  };
}

}  // namespace locklab::cli
