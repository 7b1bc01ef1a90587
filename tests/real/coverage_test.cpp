#include "real/coverage.hpp"

#include <gmock/gmock.h>

#include "model/error.hpp"

namespace locklab {
namespace {

auto refuses(const std::string& what) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr("replay " + what + ":"));
}

auto asking_for(const Settings& settings) {
  return [settings] { require_real_replay(make_scenario(settings)); };
}

TEST(Coverage, FaultThatDoesNotReplayIsRefusedByName) {
  EXPECT_NO_THROW(asking_for({})());
  for (const std::string fault : {"restart", "lost-reply", "delay", "partition", "exception", "eviction"})
    EXPECT_THAT(asking_for({{"faults", "pause," + fault}}), refuses(fault));
}

TEST(Coverage, DriftAndBackwardJumpsAreRefusedWhereAClockMayFail) {
  EXPECT_NO_THROW(asking_for({{"drift", "2%"}, {"jump", "-5s"}})());
  EXPECT_THAT(asking_for({{"faults", "server-clock"}, {"drift", "2%"}}), refuses("clock drift"));
  EXPECT_THAT(asking_for({{"faults", "server-clock"}, {"jump", "5s,-5s"}}), refuses("backward clock jumps"));
}

TEST(Coverage, RunIsJudgedByTheFaultsThatStruckAndItsCalls) {
  Trace run{.choices = {{.choice = {Move::arrive}}, {.choice = {Move::lag}}}};
  EXPECT_NO_THROW(require_real_replay(run));
  EXPECT_TRUE(replays_for_real(run));
  run.choices.push_back({.choice = {Move::restart}});
  EXPECT_FALSE(replays_for_real(run));
  EXPECT_THAT([&] { require_real_replay(run); }, refuses("restart"));
  const Trace keeper{.events = {{{}, event::Sent{.call = {Service::zookeeper}}}}};
  EXPECT_THAT([&] { require_real_replay(keeper); }, refuses("ZooKeeper calls"));
}

}  // namespace
}  // namespace locklab
