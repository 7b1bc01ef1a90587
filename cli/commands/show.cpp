#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/io/console.hpp"
#include "files/inputs.hpp"
#include "reports/text/catalogue.hpp"

namespace locklab::cli {
namespace {

ExitCode run_show(const Arguments& arguments) {
  const std::string wanted = arguments.text("DESIGN");
  ListedDesign listed{open_design(wanted)};
  if (!names_a_file(wanted)) listed.entry = &find_built_in(wanted);
  print(arguments.has("--json") ? design_json(listed) : design_text(listed, language(arguments)));
  return ExitCode::ok;
}

}  // namespace

Command show_command() {
  return {
      .name = "show",
      .summary = "Print a design: its lesson, its claims and its code",
      .details =
          "Each claim comes with the command that checks it. To edit a design, copy it with locklab new.",
      .parameters = {design_operand(), json_flag()},
      .examples = {"locklab show redisson", "locklab show unlock-before-commit --lang zh"},
      .run = run_show,
  };
}

}  // namespace locklab::cli
