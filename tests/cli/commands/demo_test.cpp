#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"
#include "tests/support/designs.hpp"

namespace locklab::cli {
namespace {

using Json = nlohmann::json;
using DemoCommand = Program;

std::string fault_of(const Json& search) {
  const Json& faults = search["scenario"]["faults"];
  return faults.empty() ? "none" : faults[0].get<std::string>();
}

// With such low limits a cell may miss a violation, but must then not say that the property holds.
int verdicts_like_the_oracles(const Json& cells) {
  int compared = 0;
  for (const testing::OracleCell& known : testing::oracle_cells()) {
    for (const Json& cell : cells) {
      if (cell["design"] != known.design || cell["fault"] != known.fault) continue;
      for (const Json& finding : cell["results"]) {
        const Property property = parse_property(finding["property"].get<std::string>());
        if (!known.violated.contains(property) || finding["verdict"] == "not-found") continue;
        // The oracle's restart is always empty, and an old snapshot breaks more.
        if (known.fault == "restart" && !known.violated.at(property)) continue;
        // The oracle has no latency, so no time passes between this design's GET and its DEL.
        const bool races = known.design == "token-get-del" && known.fault == "slow-work" &&
                           property == Property::foreign_release;
        EXPECT_EQ(finding["verdict"], races || known.violated.at(property) ? "violated" : "holds") << cell;
        ++compared;
      }
    }
  }
  return compared;
}

TEST_F(DemoCommand, EveryDesignGetsACounterexampleThatRealRedisConfirmedAndARowOfTheMatrix) {
  const Json demo = result_of(0, "demo --max-states 300 --runs 100" + noting_server());
  EXPECT_TRUE(servers_are_gone());
  EXPECT_EQ(files(), std::set<std::string>{"locklab-demo"});
  const std::string index = read("locklab-demo/index.html");

  std::map<std::string, std::string> shown;
  for (const Json& search : demo.at("searches")) {
    const std::string design = search["design"];
    shown[design] = fault_of(search) + " " + search["results"][0]["property"].get<std::string>();
    EXPECT_EQ(search["results"][0]["verdict"], "violated");
    EXPECT_GE(search["real"]["runs"], 1);
    EXPECT_EQ(search["real"]["mismatches"], 0);
    EXPECT_TRUE(contains(index, {"href=\"" + design + ".html"}));
    EXPECT_TRUE(contains(read("locklab-demo/" + design + ".html"),
                         {"<svg", design == "none" ? "Real SQLite" : "Real Redis"}));
    EXPECT_TRUE(exits(1, locklab("replay locklab-demo/" + design + ".json")));
  }
  EXPECT_EQ(shown["none"], "none oversell");
  EXPECT_EQ(shown["setnx-expire"], "crash stuck");
  EXPECT_EQ(shown["getset"], "client-clock double-hold");
  EXPECT_EQ(shown["token-get-del"], "pause foreign-release");
  EXPECT_EQ(shown["watchdog"], "failover double-hold");
  EXPECT_EQ(shown["redlock"], "pause oversell");

  const Json& cells = demo.at("matrix").at("cells");
  EXPECT_EQ(shown.size(), 12);
  EXPECT_EQ(cells.size(), shown.size() * (kFaults.size() + 1));
  EXPECT_GT(verdicts_like_the_oracles(cells), 150);
  for (const Json& cell : cells) {
    for (const Json& finding : cell["results"]) {
      if (finding["verdict"] != "violated") continue;
      const std::string page = finding.at("page");
      EXPECT_TRUE(index.find(page) != std::string::npos && exists(at("locklab-demo/" + page))) << page;
    }
  }
}

TEST_F(DemoCommand, ServerThatDisagreesStopsItBeforeThereIsAnIndex) {
  const std::string server = noting_server("--rename-command SETNX ''");
  EXPECT_TRUE(exits(4, locklab("demo --html a/site" + server), {"none.html"}));
  EXPECT_TRUE(exists(at("a/site/none.html")));
  EXPECT_FALSE(exists(at("a/site/setnx.html")));
  EXPECT_FALSE(exists(at("a/site/index.html")));
  EXPECT_TRUE(servers_are_gone());

  EXPECT_TRUE(exits(4, locklab("demo --json" + server), {R"("mismatches": 1)"}));
}

}  // namespace
}  // namespace locklab::cli
