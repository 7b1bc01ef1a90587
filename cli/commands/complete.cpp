#include "cli/commands/all.hpp"
#include "cli/io/console.hpp"
#include "cli/parsing/completion.hpp"

namespace locklab::cli {
namespace {

ExitCode run_complete(const Arguments& arguments) {
  const Completion completion = complete(all_commands(), arguments.text("LINE"));
  std::string lines = completion.files ? "files\n" : "no files\n";
  for (const std::string& word : completion.words) lines += word + '\n';
  print(lines);
  return ExitCode::ok;
}

}  // namespace

Command complete_command() {
  return {
      .name = "complete",
      .summary = "Tell a shell how a command line may go on",
      .details =
          "The completion of bash, zsh and fish calls it. The first line is \"files\" or \"no files\", and\n"
          "each further line is a word that the last one may become.",
      .parameters = {{"LINE", "", "The command line, up to the cursor", true}},
      .examples = {"locklab complete 'locklab test token-lua --faults crash,pa'"},
      .run = run_complete,
  };
}

}  // namespace locklab::cli
