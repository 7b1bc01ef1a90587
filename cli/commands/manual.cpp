#include <fmt/format.h>

#include <set>

#include "cli/commands/all.hpp"
#include "cli/io/console.hpp"
#include "cli/parsing/command_line.hpp"
#include "model/support/text.hpp"
#include "model/support/version.hpp"

namespace locklab::cli {
namespace {

// Plain text as lines of roff, in which flags and quotes can still be copied into a shell.
std::string roff(std::string_view text) {
  std::string lines;
  for (const std::string_view line : split(text, '\n')) {
    if (line.empty()) continue;
    if (line.starts_with('.')) lines += R"(\&)";
    for (const char letter : line) {
      const std::size_t special = std::string_view(R"(\-'`)").find(letter);
      constexpr std::array kEscapes{R"(\e)", R"(\-)", R"(\(aq)", R"(\(ga)"};
      lines += special < kEscapes.size() ? kEscapes.at(special) : std::string(1, letter);
    }
    lines += '\n';
  }
  return lines;
}

std::string roff_item(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n.B {}{}", roff(term), roff(meaning));
}

// `told` has the flags that earlier commands have explained, which this one only names.
std::string manual_section(const Command& command, std::set<std::string>& told) {
  std::string section = fmt::format(".SS {}{}.PP\n{}", roff(command.usage()), roff(command.summary + "."),
                                    roff(command.details));
  std::vector<std::string_view> as_above;
  for (const Parameter& parameter : command.parameters) {
    if (told.insert(parameter.form() + parameter.help).second || !parameter.is_flag()) {
      section += roff_item(parameter.form(), parameter.help);
    } else {
      as_above.emplace_back(parameter.name);
    }
  }
  if (!as_above.empty()) section += ".PP\n" + roff(fmt::format("As above: {}.", fmt::join(as_above, ", ")));
  section += ".PP\nExamples:\n";
  for (const std::string& example : command.examples) section += ".IP \"\" 4\n" + roff(example);
  return section;
}

ExitCode run_manual(const Arguments& /*arguments*/) {
  std::string page = fmt::format(R"(.TH LOCKLAB 1 "" "locklab {}"
.nh
.ad l
.SH NAME
locklab \- lab for the correctness of distributed locks
.SH SYNOPSIS
.B locklab
.I COMMAND
[OPTIONS]
.SH DESCRIPTION
{}.SH OPTIONS
)",
                                 version(), roff(kAbout));
  page += roff_item(language_flag().form(), language_flag().help);
  page += roff_item("--help", "Show the help of the program, or of a command");
  page += roff_item("--version", "Show the version");
  page += ".SH COMMANDS\n";
  std::set<std::string> told;
  for (const Command& command : all_commands()) page += manual_section(command, told);
  page += ".SH EXIT STATUS\n";
  for (int code = 0; const std::string_view meaning : kExitMeanings)
    page += roff_item(std::to_string(code++), meaning);
  print(page + ".SH SEE ALSO\n" +
        roff("The Lua API, the model and the course are described in share/doc/locklab, under the prefix\n"
             "where locklab is installed, such as /usr. Begin with README.md."));
  return ExitCode::ok;
}

}  // namespace

Command manual_command() {
  return {
      .name = "manual",
      .summary = "Print the manual page, as roff",
      .details = "It has the help of every command. Where locklab is installed, man locklab shows it.",
      .examples = {"locklab manual > locklab.1"},
      .run = run_manual,
  };
}

}  // namespace locklab::cli
