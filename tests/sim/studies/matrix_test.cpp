#include "sim/studies/matrix.hpp"

#include <gmock/gmock.h>

#include "sim/run/replay.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

MatrixPlan plan_of(const std::vector<Design>& designs, Faults faults, const Settings& flags = {}) {
  MatrixPlan plan{.faults = faults};
  for (const Design& design : designs) plan.rows.push_back({design, scenario_of(design, flags)});
  return plan;
}

// Everything in the cells but their seconds.
std::vector<std::string> told(const Matrix& matrix) {
  std::vector<std::string> facts;
  for (const auto& [fault, result, gave_up] : matrix.cells) {
    facts.push_back(std::to_string(result.stats.states) + " " + std::to_string(result.stats.runs));
    for (const Finding& finding : result.findings)
      facts.push_back(finding.counterexample ? trace_text(*finding.counterexample)
                                             : std::string(name(finding.verdict)));
  }
  return facts;
}

TEST(Matrix, HasAColumnForNoFaultAndOneForEveryFault) {
  const MatrixPlan plan{.rows = {{built_in("none"), {}}}};
  ASSERT_EQ(plan.size(), kFaults.size() + 1);
  EXPECT_TRUE(plan.blank_cell(0).result.scenario.faults.empty());
  for (std::size_t i = 0; i < kFaults.size(); ++i)
    EXPECT_EQ(plan.blank_cell(i + 1).result.scenario.faults, Faults{kFaults.at(i)});
}

TEST(Matrix, CellThatReachesItsLimitIsSearchedAtRandomAndNeverSaidToHold) {
  const MatrixPlan plan =
      plan_of({built_in("token-lua")}, {Fault::pause}, {{"property", "double-hold,foreign-release"}});
  const Cell whole = search_matrix(plan, {}).cells.at(1);
  EXPECT_FALSE(whole.gave_up);
  EXPECT_EQ(whole.result.findings.at(0).verdict, Verdict::violated);
  EXPECT_EQ(whole.result.findings.at(1).verdict, Verdict::holds);
  EXPECT_EQ(whole.result.stats.runs, 0);

  const Cell cut = search_matrix(plan, {.check = {.max_states = 1}, .runs = 500}).cells.at(1);
  EXPECT_EQ(cut.gave_up.value_or(UnknownReason{Limit::time}).limit, Limit::states);
  EXPECT_EQ(cut.result.findings.at(0).verdict, Verdict::violated);
  EXPECT_EQ(cut.result.findings.at(1).verdict, Verdict::not_found);
  EXPECT_EQ(cut.result.stats.runs, 500);
}

TEST(Matrix, DoesNotDependOnJobs) {
  const MatrixPlan plan =
      plan_of({built_in("setnx"), built_in("token-lua")}, {Fault::crash, Fault::failover});
  MatrixOptions options{.check = {.max_states = 300}, .runs = 200};
  const Matrix alone = search_matrix(plan, options);
  EXPECT_TRUE(alone.cells.back().gave_up);
  options.jobs = 4;
  EXPECT_EQ(told(search_matrix(plan, options)), told(alone));
}

TEST(Matrix, TellsTheMistakeOfTheFirstCellThatHasOne) {
  const Design design = token_lock_with(
      "function purchase(lock) local watch = stopwatch() work() if watch() > lock.ttl then lock.x.y() end "
      "end");
  const MatrixPlan plan = plan_of({design}, {Fault::slow_work, Fault::pause}, {{"clients", "1"}});
  EXPECT_THAT(
      [&] { search_matrix(plan, {.jobs = 3}); },
      ::testing::ThrowsMessage<MistakenRun>(::testing::ContainsRegex("mine.lua:2:.*--faults slow-work")));
}

}  // namespace
}  // namespace locklab::testing
