#include <csignal>
#include <nlohmann/json.hpp>

#include "model/spec/catalogue.hpp"
#include "model/spec/vocabulary.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

using Json = nlohmann::json;

// So large that a test ends only if the search is stopped.
const std::string kVast =
    "check redlock --nodes 5 --clients 5 --faults crash --property double-hold --no-reduce views";
const std::string kTiny = " --clients 2 --attempts 1 --latency 0ms";

class CheckCommand : public Program {
 protected:
  // `changes` come first, so that their lines are easy to count.
  void write_token_lock(const std::string& changes) const {
    write("lock.lua", changes + "\n" + std::string(find_built_in("token-lua").source));
  }
};

TEST_F(CheckCommand, HoldsComesWithItsBoundsAndItsStates) {
  const std::string search = "check token-lua --faults crash --clients 2";
  const Json result = result_of(0, search);
  for (const Json& finding : result.at("results")) EXPECT_EQ(finding["verdict"], "holds") << finding;
  EXPECT_EQ(result["results"].size(), result["scenario"]["property"].size());
  EXPECT_GT(result["stats"].at("states").get<int>(), 10);
  EXPECT_EQ(result["time_resolution"], "1ms");
  EXPECT_EQ(result["dead_lines"], Json::array());
  EXPECT_TRUE(exits(0, locklab(search + " --real --trace run.json"),
                    {"Nothing was replayed", "2 clients", "2 attempts", "crash (at most 1 a run)",
                     "time resolution of 1ms", "says nothing of more clients"}));
  EXPECT_TRUE(exits(0, locklab(search + " --lang zh"), {"holds", "个状态，时间精度", "结论未必成立"}));
  EXPECT_TRUE(files().empty());
}

TEST_F(CheckCommand, AHoldsNamesWhatTheModelLeavesOutOfItsOwnServers) {
  const auto left_out = [&](const std::string& design) {
    return result_of(0, "check " + design + " --faults none --clients 2 --property double-hold")["left_out"]
        .get<std::string>();
  };
  EXPECT_EQ(left_out("token-lua"),
            "The model leaves out Redis Cluster, a full memory and a library that resends a command.");
  EXPECT_TRUE(contains(left_out("token-wait"), {"catches up"}));
  EXPECT_EQ(left_out("zookeeper"), "The model leaves out a ZooKeeper server that lags or fails.");
}

TEST_F(CheckCommand, CounterexampleReplaysAlsoOnRealServers) {
  const std::string search = "check token-lua --faults pause --clients 2 --property double-hold";
  const Json result = result_of(1, search + " --real --trace run.json --html run.html" + noting_server());
  EXPECT_EQ(result["results"][0]["verdict"], "violated");
  EXPECT_EQ(result["real"]["runs"], 1);
  EXPECT_EQ(result["real"]["mismatches"], 0);
  EXPECT_TRUE(servers_are_gone());
  EXPECT_TRUE(contains(read("run.html"), {"Confirmed on real Redis", "time resolution"}));
  EXPECT_EQ(result_of(1, "replay run.json")["results"][0]["steps"], result["results"][0]["steps"]);

  const std::string text = locklab(search).out;
  const std::string command = text.substr(text.rfind("locklab ") + 8);
  EXPECT_TRUE(command.starts_with("check ") && exits(1, locklab(command))) << command;
  EXPECT_EQ(read("token-lua.trace.json"), read("run.json"));
}

TEST_F(CheckCommand, ServerThatDisagreesGivesNoVerdict) {
  const Json result = result_of(4, "check token-lua --faults pause --real --trace run.json" + kTiny +
                                       noting_server("--rename-command SET ''"));
  EXPECT_EQ(result["results"].size(), result["scenario"]["property"].size());
  for (const Json& finding : result.at("results")) EXPECT_EQ(finding["verdict"], "unknown") << finding;
  EXPECT_TRUE(files().empty());
}

TEST_F(CheckCommand, StuckLockIsAPathAndThenALoop) {
  const std::string search = "check setnx --faults crash --property stuck" + kTiny;
  const Outcome outcome = locklab(search);
  ASSERT_TRUE(exits(1, outcome, {"The path", "crashes, and never", "The loop", "A newcomer"}));
  const auto place = [&](const char* words) { return outcome.out.find(words); };
  EXPECT_LT(place("The path"), place("crashes, and never"));
  EXPECT_LT(place("crashes, and never"), place("The loop"));
  EXPECT_LT(place("The loop"), place("A newcomer"));
  EXPECT_TRUE(exits(1, locklab(search + " --lang zh"), {"路径", "循环"}));
  EXPECT_TRUE(exits(1, locklab(search + " --html run.html")));
  EXPECT_TRUE(contains(read("run.html"), {"LOOP"}));
}

TEST_F(CheckCommand, LinesThatNeverRanAreListed) {
  write_token_lock("function purchase(lock)\n  if db.stock() < -5 then\n    log('in debt')\n  end\nend");
  const std::string search = "check lock.lua --faults none" + kTiny;
  EXPECT_TRUE(exits(0, locklab(search), {"1 line of the design that never ran", "3  log('in debt')"}));
  EXPECT_EQ(result_of(0, search)["dead_lines"], Json::parse(R"j([{"line": 3, "text": "log('in debt')"}])j"));
  write_token_lock("function purchase(lock)\n  if db.stock() > 5 then\n    log('plenty')\n  end\nend");
  EXPECT_EQ(result_of(0, search + " --stock 5")["dead_lines"].size(), 1);
  EXPECT_EQ(result_of(0, search)["dead_lines"], Json::array());
}

TEST_F(CheckCommand, EachLimitGivesUnknownAndItsOwnAdvice) {
  for (const auto& [flag, value, limit] : {std::tuple{"--max-states", "100", "states"},
                                           {"--time-limit", "50ms", "time"},
                                           {"--max-memory", "1MB", "memory"}}) {
    const Json result = result_of(3, kVast + " " + flag + " " + value);
    const Json& finding = result["results"][0];
    EXPECT_EQ(finding["verdict"], "unknown");
    EXPECT_EQ(finding["limit"], limit);
    EXPECT_TRUE(contains(finding.at("advice"), {flag, "--clients"}));
    EXPECT_FALSE(result.contains("dead_lines"));
  }
  EXPECT_TRUE(
      exits(3, locklab(kVast + " --max-states 100"), {"unknown is no proof", "Raise `--max-states`"}));
  EXPECT_TRUE(exits(3, locklab(kVast + " --max-states 100 --lang zh"), {"状态数上限", "不是证明"}));
}

TEST_F(CheckCommand, TimingThatCannotBeFollowedIsUnknownAndNamesItsLine) {
  write_token_lock("function purchase(lock)\n  if now() & 7 > 9 then work() end\nend");
  const std::string search = "check lock.lua --faults none --property double-hold" + kTiny;
  const Json finding = result_of(3, search)["results"][0];
  EXPECT_EQ(finding["limit"], "timing");
  EXPECT_EQ(finding["line"], 2);
  EXPECT_TRUE(exits(3, locklab(search + " --lang zh"), {"第 2 行需要系统时钟的精确读数", "随机运行"}));
}

TEST_F(CheckCommand, LongSearchShowsItsProgressAndCtrlCReportsWhatIsKnown) {
  const int process = start(kVast + " --jobs 1 --json");
  EXPECT_TRUE(real::eventually([&] { return contains(errors(), {" states, ", " a second, ", " MB\n"}); }));
  kill(process, SIGINT);
  const Outcome outcome = finish(process);
  ASSERT_TRUE(exits(3, outcome));
  const Json result = Json::parse(outcome.out);
  EXPECT_EQ(result["results"][0]["limit"], "interrupted");
  EXPECT_GT(result["stats"].at("states").get<int>(), 0);
}

TEST_F(CheckCommand, LongSearchTellsEachVerdictAtOnceAndSigtermKeepsThem) {
  write("lock.lua", std::string(find_built_in("redlock").source) +
                        "\nfunction invariant(world) return false, 'never true' end");
  const int process = start(
      "check lock.lua --nodes 5 --clients 5 --faults crash --property double-hold,invariant --jobs 1 --json");
  EXPECT_TRUE(real::eventually([&] { return contains(errors(), {"settled: invariant violated\n"}); }));
  kill(process, SIGTERM);
  const Outcome outcome = finish(process);
  ASSERT_TRUE(exits(1, outcome));
  const Json results = Json::parse(outcome.out).at("results");
  EXPECT_EQ(results[0]["limit"], "interrupted");
  EXPECT_EQ(results[1]["verdict"], "violated");
}

TEST_F(CheckCommand, MemoryLimitBoundsTheWholeProcess) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer has the allocator";
#endif
  constexpr int kLimitKib = 48 << 10;
  // One step with 117,649 outcomes, each a Lua state; and states of 20 kB each.
  for (const std::string draws :
       {"for i = 1, 6 do lock[i] = random(1, 7) end",
        "redis.call('SET', 'pad', ('x'):rep(20000) .. random(1, 7) .. random(1, 7))"}) {
    write_token_lock("function purchase(lock) " + draws + " work() return lock end");
    const Outcome outcome = shell(
        "/usr/bin/python3 -c 'import resource, subprocess, sys; subprocess.run(sys.argv[1:]); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=open(\"peak\", \"w\"))' "
        "locklab check lock.lua --faults pause --clients 4 --property no-progress,stuck --max-memory 48MB "
        "--json");
    EXPECT_EQ(Json::parse(outcome.out)["results"][0]["limit"], "memory") << draws;
    EXPECT_LE(std::stoi(read("peak")), kLimitKib) << draws;
    EXPECT_GT(std::stoi(read("peak")), kLimitKib / 2) << draws;
  }
}

TEST_F(CheckCommand, GraphKeepsTheDesignsTextAsText) {
  write("lock.lua", R"(function acquire(lock) return redis.call('SET', lock.key, 'a"b\\N&lt;') end
                       function release(lock) end)");
  ASSERT_TRUE(exits(1, locklab("check lock.lua --faults none --property double-hold --dot g.dot" + kTiny)));
  EXPECT_TRUE(contains(read("g.dot"), {"digraph states {", "s0 -> s1", R"(a\"b\\N&amp;lt;\l)",
                                       R"(violates double-hold\l", color=red)"}));
}

TEST_F(CheckCommand, BadInputIsRefusedWithItsCure) {
  EXPECT_TRUE(refused(locklab(kVast + " --dot g.dot"), {"too many to draw", "--clients 2"}));
  EXPECT_TRUE(refused(locklab("check none --dot same --trace same"), {"would overwrite"}));
  EXPECT_TRUE(refused(locklab("check none --max-memory 500"), {"has no unit", "500MB"}));
  EXPECT_TRUE(refused(locklab("check none --no-reduce symetry"), {"did you mean symmetry?"}));
  EXPECT_TRUE(
      refused(locklab("check none --real --faults server-clock --drift 2%"), {"cannot replay", "drift"}));
  write_token_lock("function purchase(lock) return lock.x.y end");
  EXPECT_TRUE(refused(locklab("check lock.lua"), {"lock.lua:1:", "nil value", "SET lock"}));
  EXPECT_EQ(files(), std::set<std::string>{"lock.lua"});
}

TEST_F(CheckCommand, TheCauseNamesTheStockThatWentBackAndNotTheLock) {
  EXPECT_TRUE(
      exits(1, locklab("check stock-in-redis --clients 1 --rounds 2 --faults failover --property oversell"),
            {"replica, the key `stock` went back to `1`"}));
}

TEST_F(CheckCommand, AStaleSnapshotIsNamedAndHappensOnEitherDatabase) {
  const std::string search = "check stale-snapshot --faults none --clients 2 --property duplicate-order";
  EXPECT_TRUE(exits(1, locklab(search + " --real"), {"under repeatable read"}));
  EXPECT_TRUE(exits(1, locklab(search + " --real --database mariadb"), {"MariaDB"}));
  EXPECT_TRUE(exits(0, locklab(search + " --isolation read-committed"), {"read-committed"}));
  EXPECT_TRUE(refused(locklab(search + " --database mariadb"), {"add --real"}));
  EXPECT_TRUE(refused(locklab(search + " --real --database oracle"), {"sqlite or mariadb"}));
}

TEST_F(CheckCommand, RecoveryIsAmongTheBoundsAndItsViolationReplays) {
  const std::string search = "check token-lua --faults crash --clients 1 --property stuck --recovery ";
  EXPECT_TRUE(exits(0, locklab(search + "31s"), {"recovery within 31s"}));
  EXPECT_EQ(result_of(1, search + "5s --trace run.json")["scenario"]["recovery"], "5s");
  EXPECT_TRUE(exits(1, locklab("replay run.json"), {"found the lock blocked after 5s"}));
  EXPECT_TRUE(exits(1, locklab("replay run.json --design watchdog")));
  EXPECT_TRUE(exits(0, locklab("replay run.json --design local-mutex")));
}

}  // namespace
}  // namespace locklab::cli
