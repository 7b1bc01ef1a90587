// The naive checker is a judge of `check`, so its own verdicts are pinned on designs whose verdicts are
// plain.
#include <gmock/gmock.h>

#include "tests/support/designs.hpp"
#include "tests/support/naive/checker.hpp"
#include "tests/support/naive/loops.hpp"

namespace locklab::testing {
namespace {

Verdict naively(const Design& design, Property property, Settings flags = {},
                naive::Sensitivity sensitivity = {.horizon = Millis{6}}, std::size_t states = 100'000) {
  flags.insert({{"clients", "2"},
                {"attempts", "1"},
                {"lease", "3ms"},
                {"work", "1ms"},
                {"latency", "0ms"},
                {"stock", "1"},
                {"faults", "none"},
                {"property", std::string(name(property))}});
  return naive::check(design, scenario_of(design, flags), sensitivity, states).verdict(property);
}

TEST(NaiveChecker, JudgesALeaseToTheMillisecond) {
  for (const char* design : {"token-lua", "getset"}) {
    EXPECT_EQ(naively(built_in(design), Property::double_hold, {{"work", "3ms"}}), Verdict::holds) << design;
    EXPECT_EQ(naively(built_in(design), Property::double_hold, {{"work", "4ms"}}), Verdict::violated)
        << design;
  }
}

TEST(NaiveChecker, FindsNewcomersWhoAreRefusedForEver) {
  EXPECT_EQ(naively(built_in("db-unique"), Property::stuck, {{"faults", "crash"}}), Verdict::violated);
  EXPECT_EQ(naively(built_in("db-unique"), Property::stuck), Verdict::holds);
  EXPECT_EQ(naively(built_in("token-lua"), Property::stuck, {{"faults", "crash"}}), Verdict::holds);
}

TEST(NaiveChecker, FindsWaitersWhoKeepADeadHoldersKeyAlive) {
  const auto polling_every = [](const std::string& pause) {
    return token_lock_with(
        "function acquire(lock) while not take(lock) do redis.call('PEXPIRE', lock.key, lock.ttl) sleep(" +
        pause + ") end return true end");
  };
  const Settings crash{{"faults", "crash"}};
  EXPECT_EQ(naively(polling_every("3"), Property::stuck, crash), Verdict::violated);
  EXPECT_EQ(naively(polling_every("4"), Property::stuck, crash), Verdict::holds);
  EXPECT_EQ(naively(polling_every("random(2, 3)"), Property::stuck, crash), Verdict::violated);
  EXPECT_EQ(naively(polling_every("random(3, 4)"), Property::stuck, crash), Verdict::holds);
}

TEST(NaiveChecker, FindsARequestThatHangs) {
  const Design design = token_lock_with("function acquire() return redis.call('BLPOP', 'nothing', 0) end");
  EXPECT_EQ(naively(design, Property::stuck), Verdict::violated);
  EXPECT_EQ(naively(design, Property::no_progress), Verdict::violated);
  EXPECT_EQ(naively(built_in("token-lua"), Property::no_progress), Verdict::holds);
}

TEST(NaiveChecker, TriesEveryDrawOfSetup) {
  const Design design =
      token_lock_with("function setup() if random(1, 30) == 23 then redis.call('SET', 'lock', 1) end end");
  EXPECT_EQ(naively(design, Property::no_progress), Verdict::violated);
}

TEST(NaiveChecker, TellsTimesApartWithinTheDesignsPeriod) {
  const Design design = token_lock_with("function acquire(lock) return now() % 5 ~= 3 and take(lock) end");
  EXPECT_EQ(naively(design, Property::no_progress, {}, {.period = Millis{5}}), Verdict::violated);
}

TEST(NaiveChecker, ProvesNothingOfWhatItHasNotSeen) {
  EXPECT_EQ(naively(built_in("token-lua"), Property::double_hold, {}, {}, 50), Verdict::unknown);
  const Design wide =
      token_lock_with("function acquire(lock) return random(1, 1000) == 77 or take(lock) end");
  EXPECT_EQ(naively(wide, Property::double_hold), Verdict::unknown);
}

TEST(NaiveChecker, ALoopMustLetTimePassAndSurviveEveryOutcome) {
  const naive::Edge back{.from = 1, .to = {0}, .ticks = true};
  EXPECT_THAT(naive::fair_loop(3, {{.from = 0, .to = {1}, .needed = true}, back}),
              ::testing::ElementsAre(0, 1));
  EXPECT_THAT(naive::fair_loop(3, {{.from = 0, .to = {1, 2}, .needed = true}, back}), ::testing::IsEmpty());
  EXPECT_THAT(naive::fair_loop(3, {{.from = 0, .to = {0}, .needed = true}, back}), ::testing::IsEmpty());
}

}  // namespace
}  // namespace locklab::testing
