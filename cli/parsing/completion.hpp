// What Tab offers in a shell. The scripts in share/completion/ know no command or flag: they ask for this.
#pragma once
#include <span>

#include "cli/parsing/command.hpp"

namespace locklab::cli {

struct Completion {
  std::vector<std::string> words;  // each would replace the whole last word
  bool files = false;              // the shell should offer its files too
};

// `line` begins with the program's name, and ends at the cursor.
Completion complete(std::span<const Command> commands, std::string_view line);

}  // namespace locklab::cli
