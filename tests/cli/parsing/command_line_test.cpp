#include "cli/commands/all.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

using CommandLine = Program;

TEST_F(CommandLine, HelpNamesEveryCommandAndFlag) {
  for (const Command& command : all_commands()) {
    EXPECT_TRUE(exits(0, locklab("--help"), {command.summary}));
    const Outcome help = locklab(command.name + " --help");
    EXPECT_TRUE(exits(0, help, {"Usage: locklab " + command.name, command.examples.front(), "--lang"}));
    for (const Parameter& parameter : command.parameters) EXPECT_TRUE(contains(help.out, {parameter.name}));
    EXPECT_EQ(locklab("help " + command.name).out, help.out);
  }
  EXPECT_TRUE(exits(0, locklab("--version"), {"locklab 0."}));
  EXPECT_TRUE(refused(locklab(""), {"no command", "Usage: locklab"}));
}

// In order, since later examples read the files of earlier ones. The demo has a test of its own.
TEST_F(CommandLine, ExamplesInTheHelpRun) {
  std::filesystem::create_directory_symlink(LOCKLAB_SOURCE_DIR "/examples", at("examples"));
  for (const Command& command : all_commands()) {
    if (command.name == "demo") continue;
    for (std::string example : command.examples) {
      if (command.name == "test" && example.find("--runs") == std::string::npos) example += " --runs 500";
      if (command.name == "test") example += " --seed 1";
      if (command.name == "matrix" && example.find("--faults") == std::string::npos)
        example += " --faults none --clients 1";
      const Outcome outcome = locklab(example.substr(example.find(' ')));
      EXPECT_LE(outcome.code, 1) << example << '\n' << outcome.err;
    }
  }
}

TEST_F(CommandLine, ManualNamesEveryCommandAndFlag) {
  const std::string manual = text_of(LOCKLAB_SOURCE_DIR "/docs/commands.md");
  for (const Command& command : all_commands()) {
    EXPECT_TRUE(contains(manual, {"locklab " + command.name}));
    for (const Parameter& parameter : command.parameters) EXPECT_TRUE(contains(manual, {parameter.name}));
  }
}

TEST_F(CommandLine, MisspeltNameGetsTheNearestOne) {
  EXPECT_TRUE(refused(locklab("tset none"), {"tset", "did you mean test?"}));
  EXPECT_TRUE(refused(locklab("test tokenlua"), {"did you mean token-lua?"}));
  EXPECT_TRUE(refused(locklab("new a.lua --from redlok"), {"did you mean redlock?"}));
  EXPECT_TRUE(refused(locklab("test none --faults crash,pasue"), {"did you mean pause?"}));
  EXPECT_TRUE(refused(locklab("test none --property oversel"), {"did you mean oversell?"}));
  EXPECT_TRUE(refused(locklab("test --fault pause none"), {"did you mean --faults?"}));
  EXPECT_TRUE(refused(locklab("test none --cleints=2"), {"did you mean --clients?"}));
  EXPECT_TRUE(refused(locklab("test none -runs 5"), {"did you mean --runs?"}));
  EXPECT_TRUE(refused(locklab("--verison"), {"did you mean --version?"}));
}

TEST_F(CommandLine, BadValueIsRefusedWithItsCure) {
  EXPECT_TRUE(refused(locklab("test none --lease 30"), {"--lease 30 has no unit", "30s"}));
  for (const std::string flag : {"--runs 0", "--runs -1", "--runs 1e3", "--jobs 0", "--jobs 257",
                                 "--clients 99", "--seed 18446744073709551616"}) {
    EXPECT_TRUE(
        refused(locklab("test none " + flag), {flag.substr(0, flag.find(' ')), "a whole number from"}));
  }
  EXPECT_TRUE(refused(locklab("list --lang fr"), {"en, zh"}));
}

TEST_F(CommandLine, NoWordIsSilentlyDropped) {
  EXPECT_TRUE(refused(locklab("test none --faults crash pause"), {"pause is one word too many", "commas"}));
  EXPECT_TRUE(refused(locklab("test none --faults crash --faults pause"), {"given twice", "commas"}));
  EXPECT_TRUE(refused(locklab("test none --trace --json"), {"--trace needs a value"}));
  EXPECT_TRUE(refused(locklab("test none --trace ''"), {"--trace needs a value"}));
  EXPECT_TRUE(refused(locklab("test none --trace"), {"--trace", "missing"}));
  EXPECT_TRUE(refused(locklab("test none --real=false"), {"real"}));
  EXPECT_TRUE(refused(locklab("test none --server redis-server"), {"add --real"}));
  EXPECT_TRUE(refused(locklab("--json list"), {"put it after"}));
  EXPECT_TRUE(refused(locklab("test"), {"needs DESIGN"}));
  EXPECT_TRUE(refused(locklab("report run.json"), {"needs --html"}));
  EXPECT_TRUE(files().empty());
}

TEST_F(CommandLine, LanguageMayStandBeforeOrAfterTheCommand) {
  EXPECT_TRUE(exits(0, locklab("list"), {"token-lua", "No lock"}));
  EXPECT_TRUE(exits(0, locklab("list --lang zh"), {"token-lua", "不加锁"}));
  EXPECT_TRUE(exits(1, locklab("--lang zh test none --runs 50 --seed 1"), {"反例"}));
}

}  // namespace
}  // namespace locklab::cli
