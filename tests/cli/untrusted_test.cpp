// Designs that are out to hang the program or to reach beyond it.
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

class Untrusted : public Program {
 protected:
  void write_lock(const std::string& acquire) const {
    write("bad.lua", "function release() end\nfunction acquire(lock) " + acquire + " end");
  }
};

TEST_F(Untrusted, WorkThatNoCountSeesIsEndedByTheClock) {
  write_lock("local a, b = ('x'):rep(2e6), ('x'):rep(2e6) while a == b do end");
  EXPECT_TRUE(refused(locklab("test bad.lua --jobs 1"), {"bad.lua:2: the code computed for 4 s"}));
}

TEST_F(Untrusted, ScriptsCountAgainstASubmissionsInstructions) {
  write_lock("while true do redis.call('EVAL', 'for i = 1, 9 do local _ = (\"x\"):rep(4e5) end', 0) end");
  EXPECT_TRUE(exits(0, locklab("grade expiry bad.lua"), {"bad.lua computes too much"}));
}

TEST_F(Untrusted, ACommandThatTouchesFilesOrSettingsNeverReachesAServer) {
  for (const std::string command : {"'CONFIG', 'SET', 'dir', '.'", "'SAVE'", "'DEBUG', 'RELOAD'",
                                    "'EVAL', 'redis.call(\"CONFIG\", \"GET\", \"dir\")', 0"}) {
    write_lock("redis.try(" + command + ")");
    for (const char* words : {"test bad.lua --real", "stress bad.lua"})
      EXPECT_TRUE(refused(locklab(words), {"bad.lua:2:"})) << command;
  }
}

TEST_F(Untrusted, ABeginnersMistakeIsExplainedInChineseToo) {
  write_lock("return 1 != 2");
  EXPECT_TRUE(refused(locklab("check bad.lua --lang zh"), {"bad.lua:2: != is not Lua", "不等于"}));
  EXPECT_TRUE(exits(0, locklab("grade expiry bad.lua --lang zh"), {"不等于"}));
}

}  // namespace
}  // namespace locklab::cli
