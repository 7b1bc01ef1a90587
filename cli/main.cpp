// The program: runs one command, and turns each way of failing into a message and an exit code.
// Every exception is caught, so that the owners of servers and files get to clean up.
#include <fmt/core.h>

#include <exception>

#include "cli/command_line.hpp"
#include "cli/commands/all.hpp"
#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "real/mismatch.hpp"
#include "reports/terminal.hpp"
#include "sim/replay.hpp"

namespace locklab::cli {
namespace {

ExitCode fail(ExitCode code, const std::exception& error) {
  note(fmt::format("locklab: {}", error.what()));
  return code;
}

ExitCode run(const Invocation& invocation) {
  const Language spoken = language(invocation.arguments);
  try {
    return invocation.command->run(invocation.arguments);
  } catch (const MistakenRun& mistake) {
    fail(ExitCode::bad_input, mistake);
    if (const std::string steps = story_text(mistake.run, spoken); !steps.empty()) {
      note(fmt::format("\n{}\n{}", pick(spoken, "The steps that led there:", "出错之前的步骤："), steps));
    }
    return ExitCode::bad_input;
  }
}

ExitCode run(int argc, const char* const* argv) {
  try {
    const std::vector<Command> commands = all_commands();
    const std::optional<Invocation> invocation = parse_command_line(commands, argc, argv);
    return invocation ? run(*invocation) : ExitCode::ok;
  } catch (const Mismatch& mismatch) {
    return fail(ExitCode::mismatch, mismatch);
  } catch (const std::exception& error) {
    return fail(ExitCode::bad_input, error);
  }
}

}  // namespace
}  // namespace locklab::cli

int main(int argc, char** argv) { return static_cast<int>(locklab::cli::run(argc, argv)); }
