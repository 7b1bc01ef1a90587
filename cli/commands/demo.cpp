#include <algorithm>

#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/io/check_meter.hpp"
#include "cli/io/console.hpp"
#include "cli/io/matrix_outputs.hpp"
#include "cli/io/site.hpp"
#include "files/inputs.hpp"
#include "reports/data/demo_json.hpp"
#include "reports/matrix/text.hpp"
#include "reports/pages/ladder.hpp"
#include "sim/studies/demo.hpp"

namespace locklab::cli {
namespace {

constexpr std::string_view kFolder = "locklab-demo";

// Finds and proves the design's flaw.
Rung climb(const Design& design, int threads, const RealReplay& real) {
  Result result = find_flaw(design, threads);
  const Finding* violation = first_violation(result);
  if (violation == nullptr || !violation->counterexample) return {std::move(result), ""};

  confirm_if_possible(result, real);
  return {std::move(result), design.name + ".html"};
}

ExitCode run_demo(const Arguments& arguments) {
  const Language spoken = language(arguments);
  const bool json = arguments.has("--json");
  const MatrixOptions options = matrix_options(arguments);
  const RealReplay real(arguments.text("--server"));
  Site site(arguments, arguments.text("--html", kFolder));

  const std::vector<Design> designs = ladder_designs();
  std::vector<Rung> rungs;
  Matrix matrix;
  try {
    for (const Design& design : designs) {
      rungs.push_back(climb(design, options.jobs, real));
      if (!json) print(rung_text(rungs, spoken));
    }
    site.add(rungs);
    if (!json) print(ladder_summary(rungs, spoken));
    matrix = search_with_progress(matrix_plan(designs, arguments), options, spoken);
    confirm_matrix(matrix, real);
  } catch (const Mismatch&) {
    if (rungs.size() < designs.size()) site.add(rungs);  // the terminal has named their pages
    if (json) print(demo_json(rungs, nullptr, real.stats()));
    throw;
  }
  site.add(matrix);
  site.finish(ladder_page(rungs, matrix, spoken));
  print(json ? demo_json(rungs, &matrix, real.stats()) : matrix_text(matrix, spoken) + site.invitation());
  return ExitCode::ok;
}

}  // namespace

Command demo_command() {
  return {
      .name = "demo",
      .summary = "Break each design of the ladder, prove it on real Redis, and write a site",
      .details =
          "It climbs a ladder of designs, each of which answers a flaw of an earlier one, and then puts\n"
          "them all against every fault, as matrix does. It writes index.html, and a page and a trace for\n"
          "each counterexample. It always shows the same runs.",
      .parameters =
          with_cell_flags({{"--html", "DIR", "The folder of the site (" + std::string(kFolder) + ")"},
                           jobs_flag(),
                           server_flag(),
                           json_flag()}),
      .examples = {"locklab demo", "locklab demo --html site --lang zh"},
      .run = run_demo,
  };
}

}  // namespace locklab::cli
