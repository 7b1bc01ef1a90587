// The designs in cases/, which state their right verdicts in comments:
//   -- expect: FLAGS | PROPERTY=VERDICT ...
// `safe` is holds or not-found. `!safe` and `!violated` allow the other two verdicts. With the line `-- by:
// check`, random search need not find the violations.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "model/support/text.hpp"
#include "sim/check/check.hpp"
#include "sim/random/random_search.hpp"
#include "sim/run/replay.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

const std::filesystem::path kCases = LOCKLAB_SOURCE_DIR "/tests/sim/cases";

struct Expectation {
  Settings flags;
  std::string verdict;
};

std::vector<Expectation> expectations_in(const std::string& source) {
  constexpr std::string_view kMark = "-- expect:";
  std::vector<Expectation> all;
  for (const std::string_view line : split(source, '\n')) {
    if (!line.starts_with(kMark)) continue;
    std::istringstream words{std::string(line.substr(kMark.size()))};
    Settings flags;
    for (std::string flag; words >> flag && flag != "|";) words >> flags[flag.substr(2)];
    for (std::string result; words >> result;) {
      flags["property"] = result.substr(0, result.find('='));
      all.push_back({flags, result.substr(result.find('=') + 1)});
    }
  }
  return all;
}

bool is_as_expected(const Finding& finding, const std::string& wanted) {
  const bool safe = finding.verdict == Verdict::holds || finding.verdict == Verdict::not_found;
  const std::string_view got = safe ? "safe" : name(finding.verdict);
  return wanted.starts_with('!') ? got != wanted.substr(1) : got == wanted;
}

void expect_right(const Finding& finding, const Expectation& expected) {
  EXPECT_TRUE(is_as_expected(finding, expected.verdict))
      << name(finding.verdict) << " with " << ::testing::PrintToString(expected.flags);
  if (!finding.counterexample) return;
  const std::string saved = trace_text(*finding.counterexample);
  EXPECT_EQ(trace_text(replay(parse_trace(saved, "saved.json")).trace), saved);
}

class TheCase : public ::testing::TestWithParam<std::string> {
 protected:
  static std::string text_of_case() {
    std::ostringstream text;
    text << std::ifstream(kCases / (GetParam() + ".lua")).rdbuf();
    return text.str();
  }

  const Design design_ = design_of(text_of_case());
  const std::vector<Expectation> expectations_ = expectations_in(design_.source);
};

TEST_P(TheCase, IsRightByExhaustiveSearch) {
  ASSERT_FALSE(expectations_.empty());
  for (const Expectation& expected : expectations_)
    expect_right(check(design_, scenario_of(design_, expected.flags)).findings.at(0), expected);
}

TEST_P(TheCase, IsRightByRandomSearch) {
  for (const Expectation& expected : expectations_) {
    const bool is_broken = expected.verdict == "violated" || expected.verdict == "!safe";
    if (is_broken && design_.source.find("-- by: check") != std::string::npos) continue;
    const Scenario scenario = scenario_of(design_, expected.flags);
    // A search begins with the runs of a shorter one, and those are mostly enough.
    Finding finding = random_search(design_, scenario, {.runs = 1'000}).findings.at(0);
    if (is_broken && finding.verdict == Verdict::not_found)
      finding = random_search(design_, scenario, {}).findings.at(0);
    expect_right(finding, expected);
  }
}

std::vector<std::string> case_names() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(kCases)) names.push_back(file.path().stem());
  std::ranges::sort(names);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Each, TheCase, ::testing::ValuesIn(case_names()), [](const auto& file) {
  std::string label = file.param;
  std::ranges::replace(label, '-', '_');
  return label;
});

}  // namespace
}  // namespace locklab::testing
