#include "reports/text/unknown_reason.hpp"

#include "tests/reports/contains.hpp"

namespace locklab::testing {
namespace {

TEST(UnknownReason, AdviceFitsTheObstacle) {
  const UnknownReason counter{Limit::timing, Obstacle::endless_change};
  EXPECT_TRUE(contains(reason_clause(counter, {}).zh, "计数器"));
  EXPECT_TRUE(contains(advice_for(counter, {}).en, "let a failed try leave everything as it was"));
  EXPECT_FALSE(contains(advice_for(counter, {}).en, "tim"));
  EXPECT_TRUE(contains(advice_for({Limit::timing, Obstacle::drifting_clock}, {}).en, "--drift"));
}

}  // namespace
}  // namespace locklab::testing
