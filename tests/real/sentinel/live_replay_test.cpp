#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "real/replay/real_replay.hpp"
#include "sim/random/random_search.hpp"
#include "tests/support/designs.hpp"

namespace locklab {
namespace {

Trace double_hold_by_failover(const Design& design, Settings settings) {
  settings.insert({{"faults", "failover"}, {"property", "double-hold"}});
  return random_search(design, scenario_for(design, settings), {.runs = 4'000, .seed = 1})
      .findings.at(0)
      .counterexample.value();
}

RealReplay server_under_test() {
  const char* named = std::getenv("LOCKLAB_SERVER");
  return RealReplay(named != nullptr ? named : "");
}

TEST(LiveReplay, WatchdogIsHeldTwiceOnceSentinelHasPromotedTheReplica) {
  const RealReplay real = server_under_test();
  const Replay live =
      real.replay_with_sentinel(double_hold_by_failover(testing::built_in("watchdog"), {{"replicas", "2"}}));
  ASSERT_EQ(live.trace.property, Property::double_hold);

  const SentinelStats sentinel = real.stats().sentinel.value();
  EXPECT_EQ(sentinel.saved_lease, Millis{30'000});
  const auto promotion = std::ranges::find_if(live.trace.events, [](const Event& event) {
    return std::holds_alternative<event::Promoted>(event.what);
  });
  ASSERT_NE(promotion, live.trace.events.end());
  EXPECT_GT(sentinel.failover, Millis{0});
  EXPECT_GE(live.trace.events.back().at - promotion->at + Millis{1}, sentinel.failover);
}

// The model's failover takes no time. A real one outlasts this work, so the first holder has left.
TEST(LiveReplay, ViolationThatRealTimePreventsIsNotReported) {
  Trace saved = double_hold_by_failover(testing::token_lock_with("function purchase() work() end"),
                                        {{"work", "500ms"}});
  // A holder whose reply is still on its way at the failover would begin its work only after it.
  const auto first = [&](Move move) {
    return std::ranges::find(saved.choices, move, [](const TimedChoice& it) { return it.choice.move; });
  };
  const auto reply = first(Move::receive);
  std::rotate(std::min(first(Move::promote), reply), reply, reply + 1);
  const RealReplay real = server_under_test();
  EXPECT_EQ(real.replay_with_sentinel(saved).result.findings.at(0).verdict, Verdict::not_found);
}

}  // namespace
}  // namespace locklab
