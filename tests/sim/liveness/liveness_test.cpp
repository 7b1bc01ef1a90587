// Loops that repeat for ever, and the bound that --recovery puts on stuck.
#include <gmock/gmock.h>

#include "sim/check/check.hpp"
#include "sim/liveness/lasso.hpp"
#include "sim/random/random_search.hpp"
#include "sim/run/replay.hpp"
#include "sim/studies/margin.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

Finding on_stuck(const Design& design, Settings flags) {
  flags.insert({{"faults", "crash"}, {"clients", "1"}, {"property", "stuck"}});
  return check(design, scenario_of(design, flags)).findings.at(0);
}

TEST(Liveness, ACounterexampleHasALoopOnWhichTimePasses) {
  const Trace jam = on_stuck(built_in("setnx"), {}).counterexample.value();
  const Loop loop = jam.loop.value();
  EXPECT_GT(loop.period, Millis{0});
  EXPECT_EQ(jam.choices.back().at - jam.choices.at(loop.first_choice - 1).at, loop.period);
}

TEST(Liveness, ATraceWhoseLoopDoesNotRepeatIsDamaged) {
  const Trace jam = on_stuck(built_in("setnx"), {}).counterexample.value();
  Trace shifted = jam;
  shifted.loop = Loop{jam.loop.value().first_choice + 1, jam.loop.value().period};
  EXPECT_THROW(replay(shifted), InputError);
  Trace bare = jam;
  bare.loop.reset();
  EXPECT_THROW(replay(bare), InputError);
}

// The same turn can be taken many times over in each of these, and leaves the same keys.
TEST(Liveness, ALoopThatEndsInTheFarFutureIsNoLoop) {
  const auto repeats_with = [](const std::string& takeover) {
    const Design design = token_lock_with(
        "function acquire(lock) local since = redis.call('SET', lock.key, now(), 'NX', 'GET') "
        "local age = since and now() - tonumber(since) return not since or " +
        takeover + " end");
    const Scenario scenario = scenario_of(design, {{"faults", "crash"}, {"clients", "1"}, {"attempts", "1"}});
    const Schedule path{
        {{}, {Move::arrive}}, {{}, {Move::execute}}, {{}, {Move::crash}}, {{}, {Move::newcomer}}};
    return LassoSearch(design, scenario).find(path, {.gap = Millis{1'000}}, 100).violation.has_value();
  };
  EXPECT_TRUE(repeats_with("age < 0"));
  EXPECT_FALSE(repeats_with("age > 86400000"));
  EXPECT_FALSE(repeats_with("(age > 3600000 and age < 3605000)"));
  EXPECT_FALSE(repeats_with("age // 1000 > 86400"));
}

TEST(Liveness, ALoopThatNeedsItsOwnTimingIsFoundAgainOnAChangedDesign) {
  const std::string source = R"(
    function acquire(lock)
      if not take(lock) then return false end
      spawn(function()
        repeat
          sleep(1000)
          local elapsed = stopwatch()
          redis.call('PEXPIRE', lock.key, lock.ttl)
          local first = elapsed()
          redis.call('PEXPIRE', lock.key, lock.ttl)
        until first ~= 1 or elapsed() ~= 3
      end)
      return true
    end
    function release() end)";
  const Trace jam =
      on_stuck(token_lock_with(source), {{"faults", "none"}, {"attempts", "1"}}).counterexample.value();
  EXPECT_EQ(replay_against(jam, token_lock_with(source + " -- changed")).trace.property, Property::stuck);
}

TEST(Liveness, ARetryThatRecursesWithoutEndIsUnknown) {
  const Design design = design_of(
      "function acquire(lock) return redis.call('SETNX', lock.key, 1) == 1 end function release() end "
      "function request(lock) if not acquire(lock) then sleep(50) request(lock) end end");
  const Scenario scenario =
      scenario_of(design, {{"faults", "none"}, {"clients", "1"}, {"property", "stuck"}});
  EXPECT_EQ(random_search(design, scenario, {.runs = 4}).findings.at(0).verdict, Verdict::unknown);
}

TEST(Liveness, ALoopOnWhichNoTimeCanPassIsUnknown) {
  const Design design = token_lock_with(
      "function acquire(lock) while redis.call('SETNX', lock.key, 1) == 0 do end return true end "
      "function release(lock) redis.call('DEL', lock.key) end");
  EXPECT_EQ(on_stuck(design, {}).verdict, Verdict::violated);
  EXPECT_EQ(on_stuck(design, {{"latency", "0ms"}}).verdict, Verdict::unknown);
}

TEST(Recovery, TheMarginIsHowLongACrashCanBlockTheLock) {
  for (const auto& [name, longest] : {std::pair("token-lua", 30'001),
                                      {"spin-lock", 30'001},
                                      {"getset", 30'001},
                                      {"redisson", 30'001},
                                      {"zookeeper", 30'001}}) {
    const Design design = built_in(name);
    const Scenario scenario =
        scenario_of(design, {{"faults", "crash"}, {"clients", "1"}, {"property", "stuck"}});
    EXPECT_EQ(find_margin(design, scenario, numeric_setting_named("recovery")).flip.value().holds, longest)
        << name;
  }
}

TEST(Recovery, ToLoseARaceToARivalIsNoViolation) {
  EXPECT_EQ(on_stuck(built_in("redlock"), {{"clients", "2"}, {"recovery", "31s"}}).verdict, Verdict::holds);
  EXPECT_EQ(on_stuck(built_in("spin-lock"), {{"clients", "2"}, {"recovery", "31s"}}).verdict, Verdict::holds);
}

TEST(Recovery, ASleepThatAnIdleSystemHasTooIsNoDelay) {
  const Design design = token_lock_with("function acquire(lock) sleep(random(0, 50)) return take(lock) end");
  EXPECT_EQ(on_stuck(design, {{"recovery", "31s"}}).verdict, Verdict::holds);
  EXPECT_EQ(on_stuck(design, {{"recovery", "29s"}}).verdict, Verdict::violated);
}

TEST(Recovery, ARivalThatIsBlockedByItsOwnKeyExcusesNothing) {
  const Design design = token_lock_with(
      "function acquire(lock) while not redis.try('SET', lock.key, 1, 'NX', 'PX', lock.ttl) do sleep(20) end "
      "return true end "
      "function release(lock) while not redis.try('DEL', lock.key) do end end");
  EXPECT_EQ(on_stuck(design, {{"faults", "lost-reply"}, {"recovery", "5s"}}).verdict, Verdict::violated);
}

TEST(Recovery, ALockThatMayFailOnAnIdleSystemIsUnknown) {
  const Design design = token_lock_with("function acquire(lock) return random(0, 1) == 1 and take(lock) end");
  EXPECT_EQ(on_stuck(design, {{"recovery", "31s"}}).verdict, Verdict::unknown);
}

}  // namespace
}  // namespace locklab::testing
