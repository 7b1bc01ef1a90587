#include "tests/support/fuzz.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "model/spec/lab.hpp"
#include "model/support/json_file.hpp"

namespace locklab::testing {
namespace {

TEST(Fuzz, ADurationThatIsReadCanBeWrittenAndReadAgain) {
  fuzz({"30s", "250ms", "1.5 S", "2m", ".25h", "0.001s"}, 5'000, [](const std::string& text) {
    const Millis duration = parse_duration(text, "--lease");
    if (duration > std::chrono::hours(100'000)) return;  // in seconds it may have too many digits
    EXPECT_NO_THROW(EXPECT_EQ(parse_duration(duration_text(duration), "--lease"), duration));
  });
}

TEST(Fuzz, AScenarioThatIsReadCanBeWrittenAndReadAgain) {
  const Samples samples{scenario_json(Scenario{}).dump(2), R"({"lease": "3ms", "faults": "crash, pause"})",
                        R"({"jump": "5s,-30s", "drift": "0.25%", "property": "all", "users": 1})"};
  fuzz(samples, 2'000, [](const std::string& text) {
    Scenario scenario = make_scenario(settings_from_json(parse_json_file(text)));
    scenario.any_stock = scenario.any_jump = false;  // what is written is set
    EXPECT_NO_THROW(EXPECT_TRUE(make_scenario(settings_from_json(scenario_json(scenario))) == scenario));
  });
}

TEST(Fuzz, Labs) {
  Samples samples;
  for (const BuiltInLab& lab : built_in_labs()) samples.emplace_back(lab.checks);
  fuzz(samples, 100,
       [](const std::string& text) { EXPECT_GE(parse_lab("mine", text, "mine.json").points(), 0); });
}

}  // namespace
}  // namespace locklab::testing
