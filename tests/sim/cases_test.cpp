#include <gtest/gtest.h>

#include "sim/check/check.hpp"
#include "sim/random/random_search.hpp"
#include "sim/run/replay.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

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
  const Design design_ = design_of(case_source(GetParam()));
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

INSTANTIATE_TEST_SUITE_P(Each, TheCase, ::testing::ValuesIn(case_names()), case_label);

}  // namespace
}  // namespace locklab::testing
