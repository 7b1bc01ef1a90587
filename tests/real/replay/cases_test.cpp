#include "tests/support/cases.hpp"

#include "real/replay/confirm.hpp"
#include "sim/check/check.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

std::vector<std::string> cases_for_real_servers() {
  std::vector<std::string> names = case_names();
  std::erase_if(names, [](const std::string& name) {
    return case_source(name).find("\n-- real\n") == std::string::npos;
  });
  return names;
}

class TheRealCase : public ::testing::TestWithParam<std::string> {};

TEST_P(TheRealCase, HasItsViolationsConfirmed) {
  const Design design = design_of(case_source(GetParam()));
  const RealReplay real;
  for (const Expectation& expected : expectations_in(design.source)) {
    if (expected.verdict != "violated") continue;
    Result result = check(design, real.narrowed(scenario_of(design, expected.flags)));
    ASSERT_NE(first_violation(result), nullptr);
    confirm_counterexamples(result, real);
  }
  EXPECT_GT(real.stats().runs, 0);
}

INSTANTIATE_TEST_SUITE_P(Each, TheRealCase, ::testing::ValuesIn(cases_for_real_servers()), case_label);

}  // namespace
}  // namespace locklab::testing
