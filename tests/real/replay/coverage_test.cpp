#include "real/replay/coverage.hpp"

#include <gmock/gmock.h>

#include "model/support/error.hpp"

namespace locklab {
namespace {

auto refuses_drift() { return ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("clock drift")); }

TEST(Coverage, OnlyAServersDriftIsRefused) {
  EXPECT_NO_THROW(require_real_replay(make_scenario({{"faults", "all"}, {"jump", "-5s"}})));
  EXPECT_NO_THROW(require_real_replay(make_scenario({{"faults", "client-clock"}, {"drift", "2%"}})));
  EXPECT_THAT([] { require_real_replay(make_scenario({{"faults", "all"}, {"drift", "2%"}})); },
              refuses_drift());
}

TEST(Coverage, ARunIsJudgedByTheFaultsThatStruck) {
  Trace run{.choices = {{.choice = {Move::arrive}}, {.choice = {Move::restart}}}};
  EXPECT_TRUE(replays_for_real(run));
  run.choices.push_back({.choice = {Move::server_drift}});
  EXPECT_THAT([&] { require_real_replay(run); }, refuses_drift());
}

}  // namespace
}  // namespace locklab
