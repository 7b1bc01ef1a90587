// A random search that is cut short, by itself and as the fallback of an exhaustive one.
#include <gtest/gtest.h>

#include "sim/check/check.hpp"
#include "sim/random/random_search.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

TEST(Stopping, RandomSearchReportsTheRunsThatItMade) {
  const Design design = built_in("none");
  int asked = 0;
  const Result result = random_search(design, scenario_of(design, {{"property", "double-hold"}}),
                                      {.should_stop = [&] { return ++asked > 100; }});
  EXPECT_EQ(result.stats.runs, 100);
  EXPECT_EQ(result.findings.at(0).verdict, Verdict::violated);
}

TEST(Stopping, FallbackOfCheckHonoursTheTimeLimitAndAnInterrupt) {
  // The exhaustive search gives up on this before it first looks at its limits.
  const Design design = token_lock_with("function setup() if now() & 7 == 0 then log(1) end end");
  const auto runs_made = [&](const CheckOptions& options) {
    const Result result =
        check(design, scenario_of(design, {{"faults", "none"}, {"clients", "1"}, {"property", "oversell"}}),
              options);
    EXPECT_EQ(result.findings.at(0).reason.value_or(UnknownReason{}).limit, Limit::timing);
    return result.stats.runs;
  };
  const std::atomic<bool> interrupted = true;
  EXPECT_EQ(runs_made({.interrupted = &interrupted}), 0);
  EXPECT_EQ(runs_made({.time_limit = Millis{0}}), 0);
  EXPECT_EQ(runs_made({.time_limit = std::chrono::hours{1}}), SearchOptions{}.runs);
}

}  // namespace
}  // namespace locklab::testing
