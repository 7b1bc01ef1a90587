#include <csignal>
#include <nlohmann/json.hpp>

#include "model/spec/catalogue.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

using Json = nlohmann::json;

class TestCommand : public Program {
 protected:
  // `mistake` is line 3.
  Outcome test_with(const std::string& mistake, const std::string& flags = "") const {
    write("lock.lua", "function acquire(lock)\n  redis.call('SET', lock.key, 'first')\n  " + mistake +
                          "\nend\nfunction release(lock) end\n");
    return locklab("test lock.lua --seed 7" + flags);
  }

  void expect_no_server_after(int signal, bool whole_group) const {
    const int process = start("test token-lua --real --jobs 2" + kEndless + noting_server());
    EXPECT_TRUE(real::eventually([&] { return servers_started() >= 2; })) << "waited for servers to start";
    kill(whole_group ? -process : process, signal);
    EXPECT_TRUE(exits(128 + signal, finish(process)));
    EXPECT_TRUE(real::eventually([&] { return servers_are_gone(); })) << "waited for the servers to end";
  }
};

TEST_F(TestCommand, JsonIsOneObjectWithTheVerdicts) {
  const Json result =
      result_of(1, "test set-nx-px --faults pause --property oversell,stuck --runs 900 --seed 5 --html a");
  EXPECT_EQ(result["format"], 1);
  EXPECT_EQ(result["design"], "set-nx-px");
  EXPECT_EQ(result["seed"], 5);
  EXPECT_EQ(result["stats"]["runs"], 900);
  EXPECT_EQ(result["results"][0]["verdict"], "violated");
  EXPECT_EQ(result["results"][1], (Json{{"property", "stuck"}, {"verdict", "not-found"}}));
  EXPECT_FALSE(result.contains("real"));
  EXPECT_EQ(result_of(0, "list")["designs"].size(), catalogue().size());
}

TEST_F(TestCommand, BackwardJumpIsAValueAndNoFlag) {
  for (const std::string flag : {"--jump -30s", "--jump=-30s"})
    EXPECT_EQ(result_of(0, "test token-lua --faults none --runs 1 " + flag)["scenario"]["jump"],
              Json{"-30s"});
}

TEST_F(TestCommand, InvariantIsJudgedWhereThereIsOne) {
  EXPECT_TRUE(exits(1, locklab("test semaphore --runs 500 --seed 1 --trace run.json"),
                    {"invariant        violated"}));
  EXPECT_TRUE(refused(locklab("test none --property invariant"), {"has no invariant"}));
  EXPECT_TRUE(exits(0, locklab("replay run.json --design db-unique")));
}

TEST_F(TestCommand, SeedIsFreshUnlessGivenAndAlwaysPrinted) {
  const std::string search = "test token-lua --faults none --runs 10";
  EXPECT_NE(result_of(0, search)["seed"], result_of(0, search)["seed"]);
  EXPECT_TRUE(exits(0, locklab(search + " --seed 18446744073709551615"), {"seed 18446744073709551615"}));
}

TEST_F(TestCommand, PausedHolderShrinksToAShortTraceThatDependsOnlyOnTheSeed) {
  for (int seed = 1; seed <= 5; ++seed) {
    const std::string search =
        "test token-lua --faults pause --property double-hold --runs 1000 --seed " + std::to_string(seed);
    EXPECT_LE(result_of(1, search + " --jobs 1 --trace one.json")["results"][0].at("steps").get<int>(), 10);
    EXPECT_TRUE(exits(1, locklab(search + " --jobs 3 --trace three.json")));
    EXPECT_EQ(read("one.json"), read("three.json"));
    EXPECT_TRUE(exits(1, locklab("replay one.json")));
    EXPECT_EQ(result_of(1, "replay one.json --real")["real"]["runs"], 1);
  }
}

TEST_F(TestCommand, PrintedCommandGivesTheSameCounterexample) {
  ASSERT_TRUE(exits(0, locklab("new 'my lock.lua'")));
  const std::string out = locklab("test 'my lock.lua' --lease 9s --runs 700 --trace first.json").out;
  const std::string text = locklab("test 'my lock.lua' --lease 9s --runs 700 --seed " +
                                   std::to_string(std::stoull(out.substr(out.find("seed ") + 5))))
                               .out;
  const std::string command = text.substr(text.rfind("locklab ") + 8);
  EXPECT_TRUE(exits(1, locklab(command))) << command;
  EXPECT_EQ(read("my lock.trace.json"), read("first.json"));
}

TEST_F(TestCommand, FlagsOverrideTheScenarioFileWhichOverridesTheDesign) {
  write("lock.lua",
        std::string(find_built_in("token-lua").source) + "design = {clients = 2, stock = 2, rounds = 2}");
  write("scenario.json", "\xEF\xBB\xBF{\"stock\": 3,\r\n \"rounds\": 3, \"faults\": []}\r\n");
  const Json scenario =
      result_of(0, "test lock.lua --rounds 4 --scenario scenario.json --runs 5")["scenario"];
  EXPECT_EQ(scenario["attempts"], 2);
  EXPECT_EQ(scenario["clients"], 2);
  EXPECT_EQ(scenario["stock"], 3);
  EXPECT_EQ(scenario["rounds"], 4);
}

TEST_F(TestCommand, MistakeInAScenarioFileNamesTheFile) {
  for (const auto& [text, cause] : {std::pair{R"({"leese": "3s"})", "did you mean lease?"},
                                    {R"({"lease": 30})", "no unit"},
                                    {"{clients: 2}", "line 1"}}) {
    write("s.json", text);
    EXPECT_TRUE(refused(locklab("test none --scenario s.json"), {"s.json: ", cause}));
  }
}

TEST_F(TestCommand, MistakeInADesignGivesFileLineCauseAndSteps) {
  EXPECT_TRUE(refused(test_with("if then"), {"lock.lua:3:", "near 'then'"}));
  EXPECT_TRUE(refused(test_with("return lock.x.y", " --json"),
                      {"lock.lua:3:", "nil value", "SET lock first", "--seed 7"}));
  EXPECT_TRUE(refused(test_with("redis.call('GEOADD', 'k')"), {"lock.lua:3:", "GEOADD", "SET lock first"}));
  EXPECT_TRUE(refused(test_with("while true do end"), {"lock.lua:3:", "endless loop"}));
}

TEST_F(TestCommand, LongSearchShowsItsProgressAndSeed) {
  const int process = start("test token-lua --faults none --json --seed 7" + kEndless);
  EXPECT_TRUE(real::eventually([&] { return contains(errors(), {" / 1000000000000 runs, seed 7\n"}); }));
  kill(process, SIGINT);
  EXPECT_EQ(finish(process).out, "");
}

TEST_F(TestCommand, RealServersReplayEveryRunAndThenEnd) {
  const Json real = result_of(1, "test token-lua --runs 60 --seed 1 --real" + noting_server())["real"];
  EXPECT_GE(real.at("runs").get<int>(), 60);
  EXPECT_GT(real.at("commands").get<int>(), 60);
  EXPECT_EQ(real["mismatches"], 0);
  EXPECT_TRUE(servers_are_gone());
}

TEST_F(TestCommand, ServerThatDisagreesGivesNoVerdict) {
  const std::string search =
      "test token-lua --runs 60 --seed 1 --real --trace run.json" + noting_server("--rename-command SET ''");
  const Outcome outcome = locklab(search);
  EXPECT_TRUE(exits(4, outcome));
  EXPECT_TRUE(contains(outcome.err, {"step 1", "SET lock", "OK", "unknown command", "--seed 1"}));

  const Json result = result_of(4, search);
  EXPECT_GT(result["real"].at("mismatches").get<int>(), 0);
  EXPECT_EQ(result["results"][0]["verdict"], "unknown");
  EXPECT_TRUE(files().empty());
  EXPECT_TRUE(servers_are_gone());
}

TEST_F(TestCommand, WhatCannotRunForRealIsRefused) {
  EXPECT_TRUE(refused(locklab("test token-lua --real --server ./absent"), {"./absent", "no such program"}));
  EXPECT_TRUE(refused(locklab("test token-lua --real --server /bin/false"), {"did not start"}));
  EXPECT_TRUE(refused(locklab("test token-lua --real --faults crash,server-clock --drift 2%"),
                      {"cannot replay", "drift"}));
  EXPECT_TRUE(refused(locklab("demo --server ./absent"), {"no such program"}));
  EXPECT_TRUE(files().empty());
}

TEST_F(TestCommand, MistakeLeavesNoServer) {
  EXPECT_TRUE(refused(test_with("return lock.x.y", " --real" + noting_server()), {"lock.lua:3:"}));
  EXPECT_TRUE(servers_are_gone());
}

TEST_F(TestCommand, CtrlCLeavesNoServer) { expect_no_server_after(SIGINT, true); }
TEST_F(TestCommand, KillLeavesNoServer) { expect_no_server_after(SIGKILL, false); }
TEST_F(TestCommand, KillOfTheWholeJobLeavesNoServer) { expect_no_server_after(SIGKILL, true); }

}  // namespace
}  // namespace locklab::cli
