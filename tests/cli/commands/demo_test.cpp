#include <nlohmann/json.hpp>

#include "model/catalogue.hpp"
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

// The demo searches less than `test` does, so what it shows as mended might only have been missed.
void expect_the_oracles_verdict(const Json& search) {
  const Json& finding = search["results"][0];
  const Property property = parse_property(finding["property"].get<std::string>());
  for (const testing::OracleCell& cell : testing::oracle_cells()) {
    if (cell.design != search["design"] || cell.fault != fault_of(search) ||
        !cell.violated.contains(property))
      continue;
    EXPECT_EQ(finding["verdict"] == "violated", cell.violated.at(property)) << search;
  }
}

TEST_F(DemoCommand, EveryDesignGetsACounterexampleThatRealRedisConfirmed) {
  const Outcome outcome = locklab("demo --json" + noting_server());
  ASSERT_TRUE(exits(0, outcome));
  EXPECT_TRUE(servers_are_gone());
  EXPECT_EQ(files(), std::set<std::string>{"locklab-demo"});

  const Json searches = Json::parse(outcome.out).at("searches");
  std::map<std::string, std::string> shown;
  for (const Json& search : searches) {
    expect_the_oracles_verdict(search);
    if (!search.contains("page")) continue;
    const std::string design = search["design"];
    shown[design] = fault_of(search) + " " + search["results"][0]["property"].get<std::string>();
    EXPECT_EQ(search["real"]["runs"], 1);
    EXPECT_EQ(search["real"]["mismatches"], 0);
    EXPECT_TRUE(contains(read("locklab-demo/index.html"), {"href=\"" + design + ".html"}));
    EXPECT_TRUE(contains(read("locklab-demo/" + design + ".html"), {"<svg", "Real Redis"}));
    EXPECT_TRUE(exits(1, locklab("replay locklab-demo/" + design + ".json")));
  }
  EXPECT_EQ(shown.size(), catalogue().size());
  // Each of these is the lesson for which the next design is known.
  EXPECT_EQ(shown["none"], "none double-hold");
  EXPECT_EQ(shown["setnx-expire"], "crash stuck");
  EXPECT_EQ(shown["set-nx-px"], "slow-work foreign-release");
  EXPECT_EQ(shown["token-get-del"], "pause foreign-release");
  EXPECT_EQ(shown["token-lua"], "slow-work double-hold");
  EXPECT_EQ(shown["watchdog"], "failover double-hold");
  // Redlock mends nothing of this one, so it shows the first fault that is new.
  EXPECT_EQ(shown["token-wait"], "pause double-hold");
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
