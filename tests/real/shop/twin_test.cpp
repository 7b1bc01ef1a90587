// The shop's twin, on runs that the search makes.
#include <gmock/gmock.h>

#include "real/replay/real_replay.hpp"
#include "sim/random/random_search.hpp"
#include "tests/support/designs.hpp"

namespace locklab::real {
namespace {

TEST(ShopTwin, MariaDbAgreesUnderAnyTwoFaults) {
  const RealReplay servers({}, RealReplay::kTimeout, DatabaseKind::mariadb);
  for (const char* name : {"stale-snapshot", "unique-order", "for-update", "optimistic-lock",
                           "lock-order-deadlock", "get-lock", "db-unique", "fencing"}) {
    const Design design = testing::built_in(name);
    const Scenario scenario = scenario_for(design, {{"faults", "all"}, {"budget", "2"}});
    EXPECT_NO_THROW(
        sweep(design, scenario, {.runs = 30, .conformance = servers.conformance_checks(scenario)}))
        << name;
  }
  EXPECT_EQ(servers.stats().runs, 240);
  EXPECT_THAT(servers.stats().database, ::testing::StartsWith("MariaDB 1"));
}

}  // namespace
}  // namespace locklab::real
