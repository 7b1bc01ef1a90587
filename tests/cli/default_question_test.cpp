#include <nlohmann/json.hpp>

#include "model/spec/catalogue.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

class DefaultQuestion : public Program {
 protected:
  DefaultQuestion() {
    write("own.lua", R"(function acquire(lock)
                          lock.key = 'lock:' .. lock.user
                          return redis.call('SET', lock.key, 1, 'NX', 'EX', 1200)
                        end
                        function release(lock) redis.call('DEL', lock.key) end
                        function purchase() work() db.decrement_if_positive() end)");
  }

  static constexpr std::array kSearches{"check ", "test --runs 2000 --seed 1 "};
};

TEST_F(DefaultQuestion, ResultSaysWhichStocksItCoveredAndWhichBrokeTheLock) {
  write("lock.lua",
        std::string(find_built_in("token-lua").source) +
            "\nfunction purchase() if db.stock() == 2 then for _ = 1, 3 do db.decrement() end end end");
  for (const std::string verb : kSearches) {
    const std::string search = verb + "lock.lua --faults none --clients 2 --property oversell";
    const nlohmann::json result = result_of(1, search + " --trace run.json");
    EXPECT_EQ(result["scenario"]["stock"], 2);
    EXPECT_EQ(result["stocks"], nlohmann::json({0, 1, 2, 3, 4}));
    EXPECT_EQ(nlohmann::json::parse(read("run.json"))["scenario"]["stock"], 2);
    EXPECT_TRUE(exits(1, locklab(search), {"stock 0 to 2, 3, 4", "stock of 2"}));
    EXPECT_TRUE(exits(1, locklab(search + " --lang zh"), {"库存 0 至 2", "初始库存为 2"}));
    EXPECT_EQ(result_of(0, search + " --stock 1")["stocks"], nlohmann::json::array({1}));
  }
}

TEST_F(DefaultQuestion, ReproducingCommandKeepsAStockThatWasGivenAndNoOther) {
  const std::string search = "check none --faults none --clients 2";
  EXPECT_TRUE(exits(1, locklab(search + " --stock 1"), {"--faults none --stock 1 --trace"}));
  EXPECT_TRUE(exits(1, locklab(search), {"--faults none --trace"}));
}

TEST_F(DefaultQuestion, DesignWithItsOwnTtlGetsItsOwnJumpsAndNoLease) {
  for (const std::string verb : kSearches) {
    const Outcome outcome = locklab(
        verb + "own.lua --users 1 --clients 2 --faults server-clock --property double-hold --trace run.json");
    EXPECT_TRUE(exits(1, outcome, {"own times are 1200s", "+1200.001s", "-2400s"}));
    EXPECT_FALSE(contains(outcome.out, {"lease 30s"}));
    EXPECT_FALSE(contains(locklab("replay run.json").out, {"lease 30s"}));
  }
  EXPECT_TRUE(refused(locklab("margin own.lua --vary lease"), {"own.lua never reads the lease", "lock.ttl"}));
}

TEST_F(DefaultQuestion, EmptyProofIsUnknownWithItsCauseAndCure) {
  for (const std::string verb : kSearches) {
    const std::string search = verb + "own.lua --clients 2 --faults none --property double-hold";
    const nlohmann::json finding = result_of(3, search)["results"][0];
    EXPECT_EQ(finding["limit"], "no-rivals");
    EXPECT_TRUE(contains(finding.at("advice"), {"--users 1"}));
    EXPECT_TRUE(exits(3, locklab(search + " --lang zh"), {"争用同一把锁", "--users 1"}));
  }
}

TEST_F(DefaultQuestion, PropertyWhoseCallIsNeverMadeSaysSo) {
  for (const std::string verb : kSearches) {
    const std::string search = verb + "own.lua --clients 2 --users 1 --faults pause";
    const nlohmann::json results = result_of(1, search + " --html run.html")["results"];
    EXPECT_FALSE(results[1].contains("vacuous")) << results[1];
    EXPECT_EQ(results[2]["vacuous"], "only because no run calls `db.sell`");
    EXPECT_TRUE(contains(read("run.html"), {"only because no run calls"}));
    EXPECT_TRUE(exits(1, locklab(search), {"only because no run calls `db.sell`"}));
  }
}

TEST_F(DefaultQuestion, FaultThatIsNamedMustBeAbleToStrike) {
  for (const std::string verb :
       {"check", "test", "matrix", "margin --vary clients", "explore --html a.html"}) {
    EXPECT_TRUE(
        refused(locklab(verb + " none --faults crash,failover --replicas 0"), {"failover", "--replicas 1"}));
    EXPECT_TRUE(
        refused(locklab(verb + " none --faults client-clock --jump none"), {"cannot strike", "--drift"}));
    EXPECT_TRUE(refused(locklab(verb + " none --faults crash --budget 0"), {"--budget 1"}));
  }
  write("saved.json", R"({"faults": ["crash", "failover"], "replicas": 0})");
  for (const std::string flags :
       {"--replicas 0", "--budget 0", "--faults all --replicas 0", "--scenario saved.json"}) {
    const Outcome outcome = locklab("check none --clients 2 --property double-hold " + flags);
    ASSERT_TRUE(exits(1, outcome)) << flags;
    EXPECT_TRUE(exits(1, locklab(outcome.out.substr(outcome.out.rfind("locklab ") + 8)))) << flags;
  }
}

}  // namespace
}  // namespace locklab::cli
