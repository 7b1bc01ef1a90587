// The program: runs one command, and turns each way of failing into a message and an exit code.
// Every exception is caught, so that the owners of servers and files get to clean up.
#include <fmt/core.h>

#include <exception>

#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/io/console.hpp"
#include "cli/io/outputs.hpp"
#include "cli/parsing/command_line.hpp"
#include "real/system/lua_watchdog.hpp"

namespace locklab::cli {
namespace {

ExitCode fail(ExitCode code, const std::exception& error) {
  note(fmt::format("locklab: {}", error.what()));
  return code;
}

ExitCode run(const Invocation& invocation) {
  const Language spoken = language(invocation.arguments);
  watch_lua_steps();
  try {
    return invocation.command->run(invocation.arguments);
  } catch (const MistakenRun& mistake) {
    return show_mistake(mistake, spoken);
  } catch (const InputError& error) {
    return show_error(error, spoken);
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
