#include "real/coverage.hpp"

#include <gmock/gmock.h>

#include "model/error.hpp"

namespace locklab {
namespace {

auto refuses_restart() { return testing::ThrowsMessage<InputError>(testing::HasSubstr("replay restart:")); }

TEST(Coverage, FaultThatDoesNotReplayIsRefusedByName) {
  EXPECT_NO_THROW(require_real_replay(Faults{Fault::slow_work, Fault::crash, Fault::pause, Fault::failover}));
  EXPECT_THAT([] { require_real_replay(Faults{Fault::pause, Fault::restart}); }, refuses_restart());
}

TEST(Coverage, ScheduleIsJudgedByTheFaultsThatStruck) {
  Schedule schedule{{.choice = {Move::arrive}}, {.choice = {Move::lag}}};
  EXPECT_NO_THROW(require_real_replay(schedule));
  EXPECT_TRUE(replays_for_real(schedule));
  schedule.push_back({.choice = {Move::restart}});
  EXPECT_FALSE(replays_for_real(schedule));
  EXPECT_THAT([&] { require_real_replay(schedule); }, refuses_restart());
}

}  // namespace
}  // namespace locklab
