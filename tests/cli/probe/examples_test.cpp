// The libraries of examples/ get the verdicts that docs/probe.md gives them.
#include "tests/cli/probe/fixture.hpp"

namespace locklab::cli {
namespace {

TEST_F(Probing, RedisPyIsHeldTwiceUnderAPauseAndStuckWithNoTimeout) {
  const std::string lock = " -- /usr/bin/python3 examples/redis_py.py";
  EXPECT_EQ(violated("--clients 2 --runs 6 --faults none", lock), "");
  EXPECT_EQ(violated("--clients 1 --runs 6 --faults crash --property stuck", lock + " none"), "stuck");
  EXPECT_EQ(violated("--clients 2 --runs 10 --faults pause --property double-hold", lock), "double-hold");
  const Outcome again = locklab("replay run.json --json" + lock);
  EXPECT_TRUE(exits(1, again));
  EXPECT_LE(nlohmann::json::parse(again.out)["results"][0]["steps"], 5);
}

TEST_F(Probing, RedlockIsHeldTwiceUnderARestart) {
  EXPECT_EQ(violated("--clients 2 --nodes 3 --faults restart --property double-hold",
                     " -- node examples/redlock.js"),
            "double-hold");
}

TEST_F(Probing, AHandWrittenLockDeletesAnothersKey) {
  ASSERT_TRUE(exits(0, shell("cc -Wall -Wextra -Werror examples/hiredis_lock.c -lhiredis -o lock")));
  EXPECT_EQ(violated("--runs 40 --faults pause", " -- ./lock"), "double-hold foreign-release");
  EXPECT_EQ(violated("--runs 40 --faults crash,lost-reply,partition", " -- ./lock"), "");
}

TEST_F(Probing, AThreadedJavaSaleOversellsOnlyUnderAPause) {
  ASSERT_TRUE(exits(0, shell("javac -d . examples/FlashSale.java")));
  const std::string sale = " -- java FlashSale";
  EXPECT_EQ(violated("--clients 2 --runs 4 --faults none", sale), "");
  const Outcome outcome =
      locklab("probe --json --seed 1 --clients 2 --faults pause --property double-hold,invariant" + sale);
  ASSERT_TRUE(exits(1, outcome));
  const nlohmann::json result = nlohmann::json::parse(outcome.out);
  for (const nlohmann::json& finding : result["results"]) EXPECT_LE(finding.at("steps"), 15) << finding;
}

TEST_F(Probing, GoNeedsRealTime) {
  ASSERT_TRUE(
      exits(0, shell("GO111MODULE=off GOPATH=/usr/share/gocode go build -o lock examples/go_lock.go")));
  EXPECT_TRUE(refused(locklab("probe -- ./lock"), {"--real-time"}));
  EXPECT_EQ(violated("--real-time --clients 2 --faults failover --property double-hold", " -- ./lock"),
            "double-hold");
}

}  // namespace
}  // namespace locklab::cli
