#include "cli/parsing/completion.hpp"

#include <fmt/format.h>

#include "cli/commands/all.hpp"
#include "reports/text/command.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

std::string offered(const std::string& line) {
  const Completion completion = complete(all_commands(), "locklab " + line);
  return fmt::format("{}{}", fmt::join(completion.words, " "), completion.files ? " +files" : "");
}

TEST(Completion, OffersEveryCommandAndFlag) {
  for (const Command& command : all_commands()) {
    EXPECT_TRUE(contains(offered(""), {command.name}));
    const std::string flags = offered(command.name + " -");
    for (const Parameter& parameter : command.parameters)
      EXPECT_TRUE(!parameter.is_flag() || contains(flags, {parameter.name})) << parameter.name;
  }
}

TEST(Completion, OffersWhatFitsThePlace) {
  for (const auto& [line, words] : std::initializer_list<std::pair<const char*, const char*>>{
           {"--lang zh ch", "check"},
           {"--v", "--version"},
           {"list --lang ", "en zh"},
           {"list --json ", "--lang --help"},
           {"test --runs 5 token-l", "token-lua +files"},
           {"test 'my lock.lua' token-l", ""},
           {"test none --runs ", ""},
           {"test none --html ", " +files"},
           {"matrix none token-l", "token-lua +files"},
           {"replay run.json --design token-l", "token-lua +files"},
           {"grade one", "one-order +files"},
           {R"(grade my\ lab.json one)", " +files"},
           {"new a.lua --lab f", "first-steps failover fencing"},
           {"check none --faults pause,pa", "pause,partition"},
           {"check none --faults=n", "--faults=none"},
           {"check none --faults=crash,n", ""},
           {"probe --faults s", "split-brain"},
           {"probe --property d", "double-hold"},
           {"stress none --faults s", "slow-work"},
           {"check none --property d", "double-hold duplicate-order"},
           {"check none --persistence e", "everysec"},
           {"check none --no-reduce s", "symmetry"},
           {"margin none --vary l", "lease latency"},
           {"stress none --faults p", "pause"},
           {"probe -- python3 --l", " +files"},
           {"nonsense --x=", ""}}) {
    EXPECT_EQ(offered(line), words) << line;
  }
}

using Bash = Program;

TEST_F(Bash, CompletesNamesAndFiles) {
  write("token mine.lua", "");
  // `word` is the last one as bash sees it.
  const auto tab = [&](const std::string& line, const std::string& word) {
    return shell(
               fmt::format(
                   R"sh(source {}; COMP_LINE={}; COMP_POINT={}; _locklab locklab {}; printf '%s|' "${{COMPREPLY[@]}}")sh",
                   shell_quoted(LOCKLAB_SOURCE_DIR "/share/completion/locklab.bash"),
                   shell_quoted(line + " --json"), line.size(), word))
        .out;
  };
  EXPECT_EQ(tab("locklab test token", "token"), "token-get-del|token-lua|token-wait|token mine.lua|");
  EXPECT_EQ(tab("locklab test none --faults=crash,pau", "crash,pau"), "crash,pause|");
}

}  // namespace
}  // namespace locklab::cli
