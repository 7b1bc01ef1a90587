#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/io/console.hpp"
#include "files/inputs.hpp"
#include "reports/text/catalogue.hpp"

namespace locklab::cli {
namespace {

ExitCode run_list(const Arguments& arguments) {
  std::vector<ListedDesign> designs;
  for (const BuiltIn& entry : catalogue()) designs.push_back({open_built_in(entry), &entry});
  print(arguments.has("--json") ? catalogue_json(designs) : catalogue_text(designs, language(arguments)));
  return ExitCode::ok;
}

}  // namespace

Command list_command() {
  return {
      .name = "list",
      .summary = "List the built-in designs, group by group",
      .details = "Each has a name for other commands, a title and a lesson. To read one, use locklab show.",
      .parameters = {json_flag()},
      .examples = {"locklab list", "locklab list --lang zh"},
      .run = run_list,
  };
}

}  // namespace locklab::cli
