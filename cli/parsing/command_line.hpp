// Turns the words of a command line into a command and its arguments. Only this file's source sees CLI11.
#pragma once
#include <optional>
#include <span>

#include "cli/parsing/command.hpp"

namespace locklab::cli {

struct Invocation {
  const Command* command = nullptr;
  Arguments arguments;
};

// Gives nothing if it has answered --help or --version itself. Bad usage is an InputError.
std::optional<Invocation> parse_command_line(std::span<const Command> commands, int argc,
                                             const char* const* argv);

}  // namespace locklab::cli
