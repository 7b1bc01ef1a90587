#include "model/spec/catalogue.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

namespace fs = std::filesystem;
using Files = Program;
using Names = std::set<std::string>;

const std::string kBreak = "test none --runs 50 --seed 1";

TEST_F(Files, NothingIsWrittenUnlessAFlagAsks) {
  EXPECT_TRUE(exits(1, locklab(kBreak)));
  EXPECT_EQ(files(), Names{});
  EXPECT_TRUE(exits(1, locklab(kBreak + " --trace '反 例.json' --html run.html")));
  EXPECT_EQ(files(), (Names{"反 例.json", "run.html"}));
}

TEST_F(Files, SearchThatFindsNothingSaysThatItLeftTheFileAlone) {
  write("run.json", "old");
  const Outcome outcome = locklab("test token-lua --faults none --runs 50 --trace run.json");
  EXPECT_TRUE(exits(0, outcome));
  EXPECT_TRUE(contains(outcome.err, {"Did not write run.json"}));
  EXPECT_EQ(read("run.json"), "old");
}

TEST_F(Files, UnwritableTargetIsRefusedBeforeTheSearch) {
  const std::string search = "test token-lua --faults none" + kEndless;
  EXPECT_TRUE(
      refused(locklab(search + " --trace missing/run.json"), {"missing/run.json", "folder does not exist"}));
  EXPECT_TRUE(refused(locklab(search + " --html ."), {"it is a folder"}));
  EXPECT_TRUE(refused(locklab(search + " --html /proc/run.html"), {"cannot write /proc/run.html"}));
  EXPECT_TRUE(refused(finish(start(search + " --html pipe", "mkfifo pipe")), {"a device or a pipe"}));
  write("site", "");
  EXPECT_TRUE(refused(locklab("demo --html site"), {"cannot make the folder site"}));
}

TEST_F(Files, OutputNeverOverwritesAnInputOrAnotherOutput) {
  ASSERT_TRUE(exits(1, locklab(kBreak + " --trace run.json")));
  ASSERT_TRUE(exits(0, locklab("new lock.lua --from none")));
  write("small.json", "{}");
  fs::create_symlink("lock.lua", at("link"));
  fs::create_hard_link(at("run.json"), at("twin"));
  const std::string before = read("run.json") + read("lock.lua") + read("small.json");

  for (const char* words :
       {"test lock.lua --trace ./lock.lua", "test lock.lua --html link",
        "test none --scenario small.json --trace small.json", "test none --trace new --html ./new",
        "replay run.json --trace run.json", "replay run.json --design lock.lua --html lock.lua",
        "report run.json --html twin"}) {
    EXPECT_TRUE(refused(locklab(words), {"would overwrite"})) << words;
  }
  EXPECT_EQ(read("run.json") + read("lock.lua") + read("small.json"), before);
  EXPECT_TRUE(exits(1, locklab(kBreak + " --trace none"))) << "a built-in design is no file";
}

TEST_F(Files, WriteThatFailsHalfWayKeepsTheOldFile) {
  ASSERT_TRUE(exits(1, locklab(kBreak + " --trace run.json")));
  write("run.html", "old");
  EXPECT_TRUE(refused(finish(start("report run.json --html run.html", "trap '' XFSZ; ulimit -f 4")),
                      {"cannot write run.html"}));
  EXPECT_EQ(read("run.html"), "old");
  EXPECT_EQ(files(), (Names{"run.html", "run.json"}));
}

TEST_F(Files, ReplacedFileKeepsItsLinkAndPermissions) {
  const fs::perms secret = fs::perms::owner_read | fs::perms::owner_write;
  write("run.json", "old");
  fs::permissions(at("run.json"), secret);
  fs::create_symlink("run.json", at("link"));
  EXPECT_TRUE(exits(1, locklab(kBreak + " --trace link")));
  EXPECT_TRUE(fs::is_symlink(at("link")));
  EXPECT_TRUE(contains(read("run.json"), {"choices"}));
  EXPECT_EQ(fs::status(at("run.json")).permissions(), secret);
}

TEST_F(Files, LostStandardOutputIsAnError) {
  EXPECT_TRUE(refused(locklab("list >/dev/full"), {"cannot write to standard output"}));
}

TEST_F(Files, NewCopiesADesignAndNeverOverwrites) {
  EXPECT_TRUE(exits(0, locklab("new 'my lock.lua' --from redlock"), {"locklab test 'my lock.lua'"}));
  EXPECT_TRUE(refused(locklab("new 'my lock.lua'"), {"exists already"}));
  EXPECT_EQ(read("my lock.lua"), find_built_in("redlock").source);
  EXPECT_TRUE(refused(locklab("new lock"), {"write lock.lua"}));
  EXPECT_EQ(files(), Names{"my lock.lua"});
  EXPECT_TRUE(refused(locklab("test 'my lock'"), {"write my lock.lua"}));
}

TEST_F(Files, MissingOrEndlessInputIsRefused) {
  EXPECT_TRUE(refused(locklab("test lock.lua"), {"cannot read the design lock.lua"}));
  EXPECT_TRUE(refused(locklab("replay ."), {"cannot read the trace ."}));
  EXPECT_TRUE(refused(locklab("test /dev/zero"), {"too large", "256 KiB"}));
  EXPECT_TRUE(refused(locklab("test none --scenario /dev/zero"), {"too large", "64 KiB"}));
  EXPECT_TRUE(refused(locklab("replay /dev/zero"), {"too large", "16384 KiB"}));
}

}  // namespace
}  // namespace locklab::cli
