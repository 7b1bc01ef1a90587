#include <nlohmann/json.hpp>

#include "model/spec/catalogue.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

using Json = nlohmann::json;
using MarginCommand = Program;

const std::string kDoubleHold = "margin token-lua --faults none --property double-hold";
const std::string kPair = kDoubleHold + " --clients 2 --attempts 1";

Json flip(int holds, int violated) { return {{"holds", holds}, {"violated", violated}}; }

// A holder is inside for the reply to SET, two calls to the shop, and the work: five messages.
TEST_F(MarginCommand, LeaseMustCoverTheWorkAndTheLatencies) {
  const Json result = result_of(0, kDoubleHold + " --work 20s --vary lease --trace past.json");
  EXPECT_EQ(result["margin"]["outcome"], "flip");
  EXPECT_EQ(result["margin"]["flip"], flip(20'005, 20'004));
  EXPECT_EQ(result["scenario"]["lease"], "20.004s");
  EXPECT_EQ(result_of(1, "replay past.json --real")["scenario"], result["scenario"]);
  for (const Json& probe : result["margin"].at("probes"))
    EXPECT_EQ(probe["verdict"], probe["value"] < 20'005 ? "violated" : "holds") << probe;

  EXPECT_EQ(result_of(0, kPair + " --work 20s --latency 7ms --vary lease")["margin"]["flip"],
            flip(20'035, 20'034));
}

TEST_F(MarginCommand, WorkStaysWhileTheLeaseVariesAndTheReportSaysWhatItAssumes) {
  EXPECT_TRUE(exits(0, locklab(kPair + " --vary lease"),
                    {"The margin of `--lease` is 20.005s.", "the only one", "The work stayed at up to 20s",
                     "Past the margin, with `--lease 20.004s`", "[VIOLATED]"}));
  EXPECT_TRUE(
      exits(0, locklab(kPair + " --vary lease --from 20s --to 20.01s --lang zh"), {"临界值", "假定"}));
}

TEST_F(MarginCommand, FlipIsFoundFromEitherSideAndForACount) {
  EXPECT_EQ(result_of(0, kPair + " --vary work")["margin"]["flip"], flip(29'995, 29'996));
  EXPECT_EQ(result_of(0, kPair + " --vary work --work 70s")["margin"]["flip"], flip(29'995, 29'996));
  EXPECT_EQ(result_of(0, "margin none --faults none --property oversell --vary clients")["margin"]["flip"],
            flip(1, 2));
}

TEST_F(MarginCommand, FindsTheLongestPauseAndItsTraceKeepsTheBound) {
  const Json result = result_of(0,
                                "margin token-lua --faults pause --clients 2 --property double-hold --vary "
                                "fault-length --trace past.json");
  EXPECT_EQ(result["margin"]["flip"], flip(9'995, 9'996));
  EXPECT_EQ(result_of(1, "replay past.json --real")["scenario"]["fault-length"], "9.996s");
}

TEST_F(MarginCommand, RangeWithNoFlipSaysSo) {
  const std::string search = kPair + " --vary lease --from 25s --to 1m";
  const Json margin = result_of(0, search)["margin"];
  EXPECT_EQ(margin["outcome"], "no-flip");
  EXPECT_FALSE(margin.contains("flip"));
  EXPECT_EQ(margin["probes"].front()["value"], 25'000);
  EXPECT_EQ(margin["probes"].back()["value"], 60'000);
  EXPECT_TRUE(exits(0, locklab(search), {"No flip was found", "flip and flip back"}));
}

TEST_F(MarginCommand, UnknownVerdictIsNeverTakenForEitherSide) {
  const std::string search = kDoubleHold + " --vary clients --clients 1 --max-states 20";
  const Json margin = result_of(3, search)["margin"];
  EXPECT_EQ(margin["outcome"], "unknown");
  EXPECT_FALSE(margin.contains("flip"));
  EXPECT_EQ(margin["probes"].front()["verdict"], "holds");
  EXPECT_EQ(margin["probes"].back()["results"][0]["limit"], "states");
  EXPECT_TRUE(exits(3, locklab(search), {"is not known", "`--max-states`"}));
}

// From 30s the search steps to 15s, and then tries the middle.
TEST_F(MarginCommand, UnknownVerdictInsideTheFlipLeavesARange) {
  write("lock.lua", std::string(find_built_in("token-lua").source) +
                        "function purchase(lock) if lock.ttl ~= 22500 or now() & 7 < 9 then work() end end");
  EXPECT_TRUE(exits(3,
                    locklab("margin lock.lua --faults none --property double-hold --clients 2 --vary lease"),
                    {"lies between 15s and 30s", "unknown    22.5s", "reading of a wall clock"}));
}

TEST_F(MarginCommand, BadInputIsRefusedWithItsCure) {
  EXPECT_TRUE(refused(locklab("margin none"), {"needs --vary"}));
  EXPECT_TRUE(refused(locklab("margin none --vary leese"), {"did you mean lease?"}));
  EXPECT_TRUE(refused(locklab("margin none --vary lease --from 5"), {"--from 5 has no unit"}));
  EXPECT_TRUE(refused(locklab("margin token-lua --vary lease --from 9s --to 5s"), {"--from less than --to"}));
  EXPECT_TRUE(refused(locklab("margin none --vary clients --to 99"), {"--to", "a whole number from"}));
  EXPECT_TRUE(refused(locklab("margin none --vary stock --to 5000"), {"one by one"}));
}

}  // namespace
}  // namespace locklab::cli
