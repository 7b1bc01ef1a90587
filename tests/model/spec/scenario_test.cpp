#include "model/spec/scenario.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/model/refusal.hpp"

namespace locklab {
namespace {

using namespace std::chrono_literals;

std::string setting_refusal(const char* name, const char* value) {
  return refusal([&] { make_scenario({{name, value}}); });
}

Scenario scenario_of_file(const char* text) {
  return make_scenario(settings_from_json(nlohmann::ordered_json::parse(text)));
}

Settings unusual_settings() {
  return {{"clients", "16"},
          {"threads", "2"},
          {"rounds", "3"},
          {"attempts", "4"},
          {"nodes", "5"},
          {"replicas", "0"},
          {"stock", "7"},
          {"budget", "8"},
          {"lease", "9s"},
          {"work", "10ms"},
          {"latency", "0s"},
          {"timeout", "1.2s"},
          {"users", "2"},
          {"products", "3"},
          {"holders", "4"},
          {"persistence", "always"},
          {"wait-scope", "all"},
          {"downtime", "5s"},
          {"jump", "5s,-1ms"},
          {"drift", "0.25%"},
          {"recovery", "6s"},
          {"fault-length", "7s"},
          {"faults", "none"},
          {"property", "oversell,stuck"},
          {"isolation", "repeatable-read"}};
}

TEST(Scenario, NoSettingsGiveTheDefaults) { EXPECT_EQ(make_scenario({}), Scenario{}); }

TEST(Scenario, EachSettingReachesItsOwnField) {
  ASSERT_EQ(unusual_settings().size(), setting_infos().size());
  const Scenario expected{.clients = 16,
                          .threads = 2,
                          .rounds = 3,
                          .attempts = 4,
                          .nodes = 5,
                          .replicas = 0,
                          .stock = 7,
                          .users = 2,
                          .products = 3,
                          .holders = 4,
                          .budget = 8,
                          .lease = 9s,
                          .work = 10ms,
                          .latency = 0s,
                          .timeout = 1200ms,
                          .persistence = Persistence::always,
                          .wait_scope = WaitScope::all,
                          .downtime = 5s,
                          .jumps = {5s, -1ms},
                          .drift = Drift{25},
                          .isolations = {Isolation::repeatable_read},
                          .faults = {},
                          .properties = {Property::oversell, Property::stuck},
                          .recovery = 6s,
                          .fault_length = 7s,
                          .any_stock = false,
                          .any_jump = false};
  EXPECT_EQ(make_scenario(unusual_settings()), expected);
}

TEST(Scenario, WorkIsTwoThirdsOfTheLeaseUnlessItIsSet) {
  EXPECT_EQ(make_scenario({{"lease", "9s"}}).work, 6s);
  EXPECT_EQ(make_scenario({{"lease", "19s"}, {"work", "20s"}}).work, 20s);
}

TEST(Scenario, AListMayBeAllOrHaveOddSpacing) {
  EXPECT_EQ(make_scenario({{"faults", "ALL"}}).faults, Faults{kFaults});
  EXPECT_EQ(make_scenario({{"property", "all"}}).properties, Scenario{}.properties);
  EXPECT_TRUE(make_scenario({{"users", "1"}}).properties.has(Property::duplicate_order));
  EXPECT_EQ(make_scenario({{"faults", " pause , Crash,pause"}}).faults, (Faults{Fault::crash, Fault::pause}));
}

TEST(Scenario, ANumberPastItsLimitIsRefusedWithTheLimit) {
  for (const char* many : {"17", "99999999999999999999"})
    EXPECT_TRUE(setting_refusal("clients", many)
                    .ends_with("1 to 16, or ask about every number with check --clients any"))
        << many;
  for (const char* bad : {"0", "-1", "2.5", "3x", ""})
    EXPECT_TRUE(setting_refusal("clients", bad).ends_with("from 1 to 16")) << bad;
  EXPECT_EQ(setting_refusal("lease", "0s"), "--lease cannot be 0s: give a duration from 3ms to 24h");
  EXPECT_EQ(setting_refusal("lease", "25h"), "--lease cannot be 25h: give a duration from 3ms to 24h");
}

TEST(Scenario, ABadJumpOrDriftIsRefused) {
  for (const char* bad : {"0s", "10001h", "1s,2s,3s,4s,5s,6s,7s,8s,9s"})
    EXPECT_TRUE(setting_refusal("jump", bad).ends_with("as in 5s,-30s; or none")) << bad;
  for (const char* bad : {"2", "-1%", "91%", "0.001%", "%", "nan%"})
    EXPECT_TRUE(setting_refusal("drift", bad).ends_with("in steps of 0.01%")) << bad;
}

TEST(Scenario, ABadListIsRefused) {
  EXPECT_EQ(setting_refusal("faults", "crash,puase"), "there is no fault named puase: did you mean pause?");
  for (const char* bad : {"", "crash,", "none,crash"})
    EXPECT_TRUE(setting_refusal("faults", bad).ends_with("or just all or none")) << bad;
  // Judging nothing would pass every lock.
  EXPECT_EQ(setting_refusal("property", "none"),
            "--property cannot be none: give names with commas between them, or just all");
}

TEST(Scenario, AMisspeltSettingGetsTheNearest) {
  EXPECT_EQ(setting_refusal("client", "2"), "there is no setting named client: did you mean clients?");
}

TEST(Scenario, OnlySettingsThatMatterAreNamed) {
  EXPECT_EQ(settings_for(Scenario{}), Settings{});
  EXPECT_EQ(settings_for(make_scenario(unusual_settings())), unusual_settings());
  EXPECT_EQ(settings_for({.lease = 9s, .work = 6s, .jumps = {9001ms, 18s}}), (Settings{{"lease", "9s"}}));
  EXPECT_EQ(settings_for({.lease = 9s, .jumps = {9001ms, 18s}}),
            (Settings{{"lease", "9s"}, {"work", "20s"}}));
  EXPECT_EQ(settings_for(Scenario{}.with_stock(1)), (Settings{{"stock", "1"}}));
  EXPECT_EQ(settings_for({.nodes = 3}, {{"nodes", "3"}}), Settings{});
  EXPECT_EQ(settings_for(Scenario{}, {{"nodes", "3"}}), (Settings{{"nodes", "1"}}));
}

TEST(Scenario, JsonReadsBack) {
  for (const Scenario& scenario :
       {Scenario{.any_stock = false, .any_jump = false}, make_scenario(unusual_settings())})
    EXPECT_EQ(make_scenario(settings_from_json(scenario_json(scenario))), scenario);
}

TEST(Scenario, AFileMayWriteValuesAsFlagsDo) {
  EXPECT_EQ(scenario_of_file(R"({"clients": "2", "faults": "crash,pause"})"),
            scenario_of_file(R"({"clients": 2, "faults": ["pause", "crash"]})"));
}

TEST(Scenario, AFileWithTheWrongTypeIsRefused) {
  EXPECT_EQ(refusal([] { scenario_of_file(R"({"lease": 30})"); }),
            "--lease 30 has no unit: write 30s or 30ms");
  for (const char* bad : {R"({"faults": [1]})", R"({"faults": null})", R"({"faults": {}})"})
    EXPECT_EQ(refusal([&] { scenario_of_file(bad); }),
              "the setting faults must be a number, a string or a list of names");
  EXPECT_TRUE(refusal([] { scenario_of_file("[]"); }).starts_with("a scenario must be a JSON object"));
}

}  // namespace
}  // namespace locklab
