#include "cli/commands/all.hpp"
#include "reports/text/command.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

using Installed = Program;

TEST_F(Installed, ItRunsWhereverItIsMovedAndUsesNothingOfTheBuild) {
  ASSERT_TRUE(
      exits(0, shell("cmake --install " + shell_quoted(LOCKLAB_BINARY_DIR) + " --prefix a && mv a 'b c'")));
  const Outcome libraries = shell("ldd 'b c/bin/locklab'");
  EXPECT_TRUE(exits(0, libraries, {"b c/bin/../lib/locklab/liblocklab_lua51.so"}));
  EXPECT_EQ(
      shell(
          R"(ldd 'b c/bin/locklab' | grep '=> /' | grep -Ev 'b c/|lib(c|m|dl|gcc_s|stdc\+\+|asan|ubsan)\.so')")
          .out,
      "");
  EXPECT_FALSE(contains(libraries.out, {LOCKLAB_BINARY_DIR}));
  EXPECT_TRUE(exits(1, shell("'b c/bin/locklab' check token-lua --faults pause --real --html run.html")));
  EXPECT_TRUE(contains(read("run.html"), {"Real Redis"}));
  for (const std::string file :
       {"man/man1/locklab.1", "bash-completion/completions/locklab", "zsh/vendor-completions/_locklab",
        "fish/vendor_completions.d/locklab.fish", "locklab/lua/locklab.lua", "doc/locklab/LICENSE",
        "doc/locklab/course/labs/expiry.zh.md"}) {
    EXPECT_NE(read("b c/share/" + file), "") << file;
  }
  EXPECT_FALSE(exists(at("b c/share/doc/locklab/course/solutions")));
}

TEST_F(Installed, TheManualPageHasEveryCommandFlagAndExample) {
  const Outcome page =
      shell("groff -man -ww -Tutf8 -P-cbou -rLL=500n " + shell_quoted(LOCKLAB_BINARY_DIR "/locklab.1"));
  EXPECT_TRUE(exits(0, page, {"--lang en|zh", kExitMeanings.back()}));
  EXPECT_EQ(page.err, "");
  for (const Command& command : all_commands()) {
    const std::size_t start = page.out.find(command.usage());
    ASSERT_NE(start, std::string::npos) << command.name;
    const std::string section = page.out.substr(start, page.out.find("Examples:", start) - start);
    for (const Parameter& parameter : command.parameters) EXPECT_TRUE(contains(section, {parameter.name}));
    for (const std::string& example : command.examples) EXPECT_TRUE(contains(page.out, {example}));
  }
}

}  // namespace
}  // namespace locklab::cli
