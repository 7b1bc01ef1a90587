#include "model/spec/catalogue.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

// Users keep their traces. Every later release must open this one as it is: never save it again.
constexpr const char* kFormat1 = LOCKLAB_SOURCE_DIR "/tests/cli/saved/format-1.json";

class ReplayCommand : public Program {
 protected:
  ReplayCommand() { write("run.json", text_of(kFormat1)); }

  void edit(std::string_view from, std::string_view to) const {
    std::string text = text_of(kFormat1);
    write("run.json", text.replace(text.find(from), from.size(), to));
  }
};

TEST_F(ReplayCommand, TraceOfFormat1Opens) {
  EXPECT_TRUE(
      exits(1, locklab("replay run.json"), {"Counterexample to double-hold", "locklab replay run.json"}));
  EXPECT_TRUE(exits(1, locklab("replay run.json --real" + noting_server()), {"agreed with the model"}));
  EXPECT_TRUE(servers_are_gone());
  EXPECT_TRUE(exits(0, locklab("report run.json --html run.html")));
  EXPECT_TRUE(contains(read("run.html"), {"<svg", "double-hold", "Only the owner may delete the key"}));
}

TEST_F(ReplayCommand, ZooKeeperTraceOfFormat1IsConfirmedThoughItsOrdersAreNotTheServers) {
  write("saved.json", text_of(LOCKLAB_SOURCE_DIR "/tests/cli/saved/format-1-zookeeper.json"));
  EXPECT_TRUE(
      exits(1, locklab("replay saved.json --real"), {"Counterexample to stuck", "commands), and agreed"}));
}

TEST_F(ReplayCommand, RunThatNeedsAnotherOrderOfChildrenIsNotConfirmed) {
  write("first.lua", R"(function acquire(lock)
    local path = zk.create('/lock/a-', { ephemeral = true, sequential = true })
    return '/lock/' .. zk.children('/lock')[1] == path
  end
  function release(lock) end)");
  EXPECT_TRUE(exits(
      1,
      locklab("check first.lua --faults none --clients 2 --property double-hold --trace first.json --real"),
      {"not confirmed"}));
  EXPECT_TRUE(exits(1, locklab("replay first.json --real"), {"not confirmed"}));
  EXPECT_EQ(result_of(1, "replay first.json --real")["real"]["unconfirmed"][0], "double-hold");
}

TEST_F(ReplayCommand, TracesOfEachFormatKeepTheirWaits) {
  const auto replayed = [&](const std::string& name) {
    write("saved.json", text_of(LOCKLAB_SOURCE_DIR "/tests/cli/saved/" + name));
    return locklab("replay saved.json --trace again.json");
  };
  for (const char* name : {"format-1-stuck.json", "format-2-stuck.json"}) {
    EXPECT_TRUE(exits(1, replayed(name), {"Counterexample to stuck", "The loop"})) << name;
    EXPECT_TRUE(exits(1, locklab("replay again.json"), {"The loop"})) << name;
  }
  EXPECT_TRUE(
      exits(1, replayed("format-1-oversleep.json"), {"Counterexample to double-hold", "wakes only now"}));
  EXPECT_TRUE(exits(1, replayed("format-1-transaction.json"), {"to oversell", "read committed"}));
  const Outcome overturned = replayed("format-1-last-reader.json");
  EXPECT_TRUE(exits(0, overturned, {"not-found", "EVAL"}));
  EXPECT_TRUE(contains(overturned.err, {"An earlier locklab"}));
}

TEST_F(ReplayCommand, FirstFormatKeepsItsFailoversAndRestarts) {
  for (const std::string name : {"failover", "wait", "restart", "everysec"}) {
    write("saved.json", text_of(LOCKLAB_SOURCE_DIR "/tests/cli/saved/format-1-" + name + ".json"));
    EXPECT_TRUE(exits(1, locklab("replay saved.json --real"), {"to double-hold", "agreed"})) << name;
  }
}

TEST_F(ReplayCommand, MendedDesignSurvivesTheScheduleAndItsRunCanBeSaved) {
  EXPECT_TRUE(exits(1, locklab("replay run.json --design set-nx-px")));
  EXPECT_TRUE(exits(0, locklab("replay run.json --design watchdog --real --trace mended.json"),
                    {"not-found", "PEXPIRE"}));
  EXPECT_TRUE(exits(0, locklab("replay mended.json"), {"watchdog", "PEXPIRE"}));
}

TEST_F(ReplayCommand, OtherDesignIsJudgedOnTheTracesOwnPropertyOrElseOnAll) {
  write("twice.lua", std::string(find_built_in("watchdog").source) +
                         "function purchase() db.stock() work() db.sell(0) db.sell(0) end");
  EXPECT_TRUE(exits(0, locklab("replay run.json --design twice.lua"), {"Counterexample to oversell"}));

  edit(R"("property": "double-hold")", R"("property": null)");
  EXPECT_TRUE(exits(1, locklab("replay run.json --design twice.lua")));
  EXPECT_TRUE(exits(0, locklab("replay run.json --design watchdog")));
}

TEST_F(ReplayCommand, OtherDesignBringsItsDefaultsUnlessAFlagHadSetThem) {
  EXPECT_TRUE(contains(locklab("replay run.json --design redlock --json").out, {R"("nodes": 3)"}));
  edit(R"("nodes":1)", R"("nodes":5)");
  EXPECT_TRUE(contains(locklab("replay run.json --design redlock --json").out, {R"("nodes": 5)"}));
}

TEST_F(ReplayCommand, ServerThatDisagreesExitsWith4) {
  EXPECT_TRUE(exits(4, locklab("replay run.json --json --real" + noting_server("--rename-command SET ''")),
                    {R"("mismatches": 1)"}));
  EXPECT_TRUE(servers_are_gone());
}

TEST_F(ReplayCommand, FaultThatDoesNotReplayForRealIsRefusedByName) {
  ASSERT_TRUE(exits(1, locklab("test token-lua --faults server-clock --jump none --drift 50% --work 25s "
                               "--runs 2000 --seed 1 --trace run.json")));
  EXPECT_TRUE(refused(locklab("replay run.json --real"), {"cannot replay", "drift"}));
}

TEST_F(ReplayCommand, ShopIsSavedWithItsOversoldOrders) {
  ASSERT_TRUE(exits(1, locklab("test none --property oversell --runs 200 --seed 1 --trace run.json")));
  EXPECT_TRUE(refused(locklab("replay run.json --shop shop.db"), {"add --real"}));
  EXPECT_TRUE(refused(locklab("replay run.json --real --shop run.json"), {"would overwrite"}));
  EXPECT_TRUE(exits(1, locklab("replay run.json --real --shop shop.db")));
  EXPECT_EQ(finish(start("", "exec sqlite3 shop.db 'SELECT count(*) FROM orders'")).out, "2\n");
}

TEST_F(ReplayCommand, SentinelIsNamedInTheReportAndItsRunCanBeSaved) {
  ASSERT_TRUE(exits(1, locklab("test watchdog --faults failover --property double-hold --runs 500 --seed 1 "
                               "--trace run.json")));
  EXPECT_TRUE(exits(1, locklab("replay run.json --real --sentinel --trace live.json" + noting_server()),
                    {"Counterexample to double-hold", "A real Sentinel"}));
  EXPECT_TRUE(servers_are_gone());
  EXPECT_EQ(result_of(1, "replay live.json").at("scenario").at("lease"), "6s");
}

TEST_F(ReplayCommand, SentinelRefusesWhatItCannotRunBeforeAServerStarts) {
  const std::string live = "replay run.json --real --sentinel" + noting_server();
  EXPECT_TRUE(refused(locklab("replay run.json --sentinel"), {"add --real"}));
  EXPECT_TRUE(refused(locklab(live), {"needs a trace with a failover"}));
  EXPECT_TRUE(refused(locklab(live + " --design watchdog"), {"own design"}));
  ASSERT_TRUE(exits(
      1, locklab("test setnx --faults failover --property stuck --runs 500 --seed 1 --trace run.json")));
  EXPECT_TRUE(refused(locklab(live), {"cannot judge stuck"}));
  EXPECT_EQ(servers_started(), 0);
}

TEST_F(ReplayCommand, DamagedTraceIsRefused) {
  write("run.json", text_of(kFormat1).substr(0, 900));
  EXPECT_TRUE(refused(locklab("replay run.json"), {"run.json", "cut short"}));
  write("run.json", find_built_in("none").source);
  EXPECT_TRUE(refused(locklab("replay run.json"), {"run.json", "not valid JSON"}));
  edit(R"("format": 1)", R"("format": 99)");
  EXPECT_TRUE(refused(locklab("replay run.json"), {"run.json", "99"}));
  edit(R"("property": "double-hold")", R"("property": "oversell")");
  EXPECT_TRUE(refused(locklab("report run.json --html run.html"), {"damaged", "oversell"}));
  EXPECT_FALSE(files().contains("run.html"));
}

}  // namespace
}  // namespace locklab::cli
