// The commands, one a file in this folder.
#pragma once
#include <vector>

#include "cli/parsing/command.hpp"

namespace locklab::cli {

Command demo_command();
Command list_command();
Command show_command();
Command new_command();
Command test_command();
Command check_command();
Command margin_command();
Command review_command();
Command matrix_command();
Command explore_command();
Command grade_command();
Command merge_command();
Command replay_command();
Command report_command();
Command stress_command();
Command probe_command();
Command manual_command();
Command complete_command();

// In the order of --help.
inline std::vector<Command> all_commands() {
  return {demo_command(),  list_command(),   show_command(),    new_command(),    test_command(),
          check_command(), margin_command(), review_command(),  matrix_command(), explore_command(),
          merge_command(), replay_command(), report_command(),  stress_command(), probe_command(),
          grade_command(), manual_command(), complete_command()};
}

}  // namespace locklab::cli
