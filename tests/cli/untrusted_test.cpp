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

TEST_F(Untrusted, ALoopOfCommandsOrScriptsThatNeverRestsIsAMistake) {
  for (const std::string body :
       {"redis.call('INCR', 'n')", "sleep(0)", "for i = 1, 4e5 do end redis.call('INCR', 'n')",
        "redis.call('EVAL', 'for i = 1, 9e4 do end', 0)"}) {
    write_lock("while true do " + body + " end");
    EXPECT_TRUE(refused(locklab("check bad.lua"), {"bad.lua:2: an endless loop: with no rival"})) << body;
  }
  write_lock("while true do redis.call('SET', uuid(), ('x'):rep(6e4)) end");
  EXPECT_TRUE(refused(locklab("test bad.lua"), {"bad.lua:2: a Redis node may hold at most"}));
}

TEST_F(Untrusted, ARequestThatSleepsForEverGetsAShortSearchAndItsVerdict) {
  write_lock("for n = 1, math.huge do sleep(100) end");
  const Outcome outcome = locklab("test bad.lua --property no-progress");
  EXPECT_TRUE(exits(3, outcome, {"16 random runs", "counter"}));
  EXPECT_TRUE(contains(outcome.err, {"bad.lua:2: an endless loop", "kept short"}));
  EXPECT_TRUE(exits(3, locklab("check bad.lua --property double-hold")));
  EXPECT_EQ(result_of(0, "grade expiry bad.lua")["score"], 0);
  write_lock("while true do sleep(100) end");
  EXPECT_TRUE(exits(1, locklab("test bad.lua --property no-progress"), {"16 random runs", "never ended"}));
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
