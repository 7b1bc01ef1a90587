// Every claim of every built-in design.
#include <gtest/gtest.h>

#include <algorithm>

#include "model/spec/catalogue.hpp"
#include "sim/check/check.hpp"
#include "sim/check/views.hpp"
#include "sim/random/random_search.hpp"
#include "sim/survey/survey.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

void expect_as_claimed(const Claim& claim, const Result& result) {
  Properties judged;
  for (const Finding& finding : result.findings) {
    judged.add(finding.property);
    EXPECT_EQ(name(finding.verdict), claim.violated.has(finding.property) ? "violated" : "holds")
        << name(finding.property) << " with " << ::testing::PrintToString(claim.settings);
  }
  EXPECT_EQ(judged, result.scenario.properties);
}

class ClaimsOf : public ::testing::TestWithParam<std::string> {};

TEST_P(ClaimsOf, AreWhatExhaustiveSearchFinds) {
  const Design design = built_in(GetParam());
  EXPECT_FALSE(design.claims.empty());
  for (const Claim& claim : design.claims)
    expect_as_claimed(claim, check(design, claimed_scenario(design, claim)));
}

TEST_P(ClaimsOf, ViolationsAreProvedAbsentByNoView) {
  const Design design = built_in(GetParam());
  for (const Claim& claim : design.claims) {
    if (claim.violated.empty()) continue;
    checking::Views views(design, fit_to_design(design, claimed_scenario(design, claim)),
                          {.max_states = 100'000, .random_shortcut = false});
    views.prove(claim.violated, 20'000);
    EXPECT_FALSE(views.proved().meets(claim.violated)) << ::testing::PrintToString(claim.settings);
  }
}

TEST_P(ClaimsOf, ViolationsAreFoundAtRandomToo) {
  const Design design = built_in(GetParam());
  for (Claim claim : design.claims) {
    if (claim.violated.empty()) continue;
    claim.holds = {};
    const Scenario scenario = claimed_scenario(design, claim);
    // A search begins with the runs of a shorter one, and those are mostly enough.
    Result result = random_search(design, scenario, {.runs = 1'000});
    if (std::ranges::count(result.findings, Verdict::not_found, &Finding::verdict) > 0)
      result = random_search(design, scenario, {});
    expect_as_claimed(claim, result);
  }
}

std::vector<std::string> built_in_names() {
  std::vector<std::string> names;
  for (const BuiltIn& design : catalogue()) names.emplace_back(design.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, ClaimsOf, ::testing::ValuesIn(built_in_names()), [](const auto& design) {
  std::string label = design.param;
  std::ranges::replace(label, '-', '_');
  return label;
});

}  // namespace
}  // namespace locklab::testing
