// Each rule of the world, seen through verdicts on which both searches must agree.
#include <gmock/gmock.h>

#include "sim/check/check.hpp"
#include "sim/random/random_search.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

bool breaks(const Design& design, const char* property, Settings flags) {
  flags.insert({{"clients", "2"}, {"faults", "none"}, {"property", property}});
  const Scenario scenario = scenario_of(design, flags);
  const Result proof = check(design, scenario);
  EXPECT_EQ(proof.stats.runs, 0) << "the search fell back on chance";
  const bool violated = proof.findings.at(0).verdict == Verdict::violated;
  const auto found_in = [&](std::uint64_t runs) {
    const Sweep swept = sweep(design, scenario, {.runs = runs});
    return !swept.violations.empty() || first_violation(explain(design, scenario, {}, swept)) != nullptr;
  };
  EXPECT_EQ(found_in(300) || (violated && found_in(20'000)), violated) << ::testing::PrintToString(flags);
  return violated;
}

struct Contrast {
  Fault fault;
  const char* property;
  const char* broken;
  const char* survivor;
};

constexpr auto kContrasts = std::to_array<Contrast>({
    {Fault::slow_work, "double-hold", "token-lua", "watchdog"},
    {Fault::crash, "stuck", "setnx", "set-nx-px"},
    {Fault::pause, "double-hold", "watchdog", "db-unique"},
    {Fault::failover, "double-hold", "token-lua", "token-wait"},
    {Fault::restart, "double-hold", "token-wait", "zookeeper"},
    {Fault::client_clock, "double-hold", "getset", "token-lua"},
    {Fault::server_clock, "double-hold", "token-lua", "getset"},
    {Fault::lost_reply, "stuck", "setnx-expire", "set-nx-px"},
    {Fault::delay, "double-hold", "expired-on-arrival", "expired-on-arrival-mended"},
    {Fault::partition, "double-hold", "zookeeper", "token-lua"},
    {Fault::exception, "stuck", "setnx-no-finally", "setnx"},
    {Fault::eviction, "double-hold", "token-lua", "setnx"},
    {Fault::split_brain, "double-hold", "token-lua", "token-wait"},
    {Fault::cancel, "stuck", "setnx", "set-nx-px"},
});
static_assert(kContrasts.size() == kFaults.size());

TEST(Faults, EachBreaksOneLockThatHoldsWithoutItAndNotAnother) {
  for (const auto& [fault, property, broken, survivor] : kContrasts) {
    const Settings flags{{"faults", std::string(name(fault))}};
    EXPECT_FALSE(breaks(built_in(broken), property, {})) << broken;
    EXPECT_TRUE(breaks(built_in(broken), property, flags)) << name(fault);
    EXPECT_FALSE(breaks(built_in(survivor), property, flags)) << name(fault);
  }
}

TEST(Faults, ARestartKeepsWhatPersistenceSaysAndADowntimeCanOutlastTheLease) {
  const Design lock = built_in("token-lua");
  EXPECT_TRUE(breaks(lock, "double-hold", {{"faults", "restart"}, {"persistence", "everysec"}}));
  EXPECT_FALSE(breaks(lock, "double-hold", {{"faults", "restart"}, {"persistence", "always"}}));
  EXPECT_TRUE(breaks(lock, "double-hold", {{"faults", "restart"}, {"downtime", "20s"}}));
  EXPECT_FALSE(breaks(lock, "double-hold", {{"faults", "restart"}, {"downtime", "21s"}}));
}

TEST(Faults, EverysecLosesAtMostTwoSeconds) {
  const auto settling_for = [](const std::string& ms) {
    return token_lock_with("function acquire(lock) if not take(lock) then return false end sleep(" + ms +
                           ") return redis.call('GET', lock.key) == lock.token end");
  };
  const Settings flags{{"faults", "restart"}, {"persistence", "everysec"}};
  EXPECT_TRUE(breaks(settling_for("1990"), "double-hold", flags));
  EXPECT_FALSE(breaks(settling_for("2001"), "double-hold", flags));
}

TEST(Faults, AJumpMattersByItsSizeAndDirection) {
  const Design lock = built_in("token-lua");
  EXPECT_FALSE(breaks(lock, "double-hold", {{"faults", "server-clock"}, {"jump", "9s,-1h"}}));
  EXPECT_TRUE(breaks(lock, "double-hold", {{"faults", "server-clock"}, {"jump", "11s"}}));
  EXPECT_FALSE(breaks(built_in("getset"), "double-hold", {{"faults", "client-clock"}, {"jump", "-9s"}}));
  EXPECT_TRUE(breaks(built_in("getset"), "double-hold", {{"faults", "client-clock"}, {"jump", "-11s"}}));
}

TEST(Faults, AFastServerClockShortensTheLease) {
  const auto drifting = [](const char* rate) {
    return Settings{{"faults", "server-clock"}, {"jump", "none"}, {"drift", rate}, {"work", "29s"}};
  };
  EXPECT_FALSE(breaks(built_in("token-lua"), "double-hold", drifting("3%")));
  EXPECT_TRUE(breaks(built_in("token-lua"), "double-hold", drifting("4%")));
}

TEST(Faults, ADelayedRequestRunsAfterItsSenderGaveUp) {
  EXPECT_TRUE(breaks(built_in("set-nx-px"), "foreign-release", {{"faults", "delay"}}));
  EXPECT_FALSE(breaks(built_in("set-nx-px"), "foreign-release", {{"faults", "lost-reply,partition"}}));
}

TEST(Faults, APartitionOutlastsAWatchdogThatOneLostReplyDoesNot) {
  EXPECT_TRUE(breaks(built_in("watchdog"), "double-hold", {{"faults", "partition"}, {"work", "60s"}}));
  EXPECT_FALSE(breaks(built_in("watchdog"), "double-hold", {{"faults", "lost-reply"}, {"work", "60s"}}));
}

TEST(Faults, TwoCanDoWhatNeitherDoesAlone) {
  const Settings one{{"faults", "slow-work,partition"}};
  const Settings two{{"faults", "slow-work,partition"}, {"budget", "2"}};
  EXPECT_FALSE(breaks(built_in("watchdog"), "double-hold", one));
  EXPECT_TRUE(breaks(built_in("watchdog"), "double-hold", two));
}

TEST(Application, AKeyForEachProductLetsTwoSellAtOnce) {
  const std::string one_at_a_time = "function invariant(world) return #world.inside <= 1 end ";
  const Design global =
      token_lock_with(one_at_a_time + "function acquire(lock) lock.key = 'all' return take(lock) end");
  EXPECT_TRUE(breaks(token_lock_with(one_at_a_time), "invariant", {{"products", "2"}}));
  EXPECT_FALSE(breaks(global, "invariant", {{"products", "2"}}));
  EXPECT_FALSE(breaks(built_in("token-lua"), "oversell", {{"products", "2"}, {"clients", "3"}}));
}

TEST(Application, UsersAreDealtInTurn) {
  const Design lock = built_in("unlock-before-commit");
  EXPECT_FALSE(breaks(lock, "duplicate-order", {{"users", "2"}}));
  EXPECT_TRUE(breaks(lock, "duplicate-order", {{"users", "2"}, {"clients", "3"}}));
  EXPECT_TRUE(breaks(built_in("token-lua"), "duplicate-order",
                     {{"users", "2"}, {"clients", "1"}, {"rounds", "3"}, {"stock", "3"}}));
}

TEST(Application, APropertyThatCannotBeJudgedIsRefused) {
  for (const char* property : {"duplicate-order", "invariant"})
    EXPECT_THROW(scenario_of(built_in("token-lua"), {{"property", property}}), InputError);
}

TEST(Application, AsManyMayHoldAsTheScenarioSays) {
  EXPECT_FALSE(breaks(built_in("none"), "double-hold", {{"holders", "2"}}));
  EXPECT_TRUE(breaks(built_in("none"), "double-hold", {{"holders", "2"}, {"clients", "3"}}));
  const auto sharing = [](const std::string& when) {
    return token_lock_with("function acquire(lock) lock.shared = " + when +
                           " return true end function release() end");
  };
  EXPECT_FALSE(breaks(sharing("true"), "double-hold", {}));
  EXPECT_TRUE(breaks(sharing("lock.user == 1"), "double-hold", {{"holders", "2"}, {"users", "2"}}));
}

TEST(Application, AnInvariantIsJudgedBetweenStepsToo) {
  const Design design = token_lock_with(R"(
    function request() redis.call('SET', 'a', 1, 'PX', 100) redis.call('SET', 'b', 1, 'PX', 200) sleep(300) end
    function invariant(world) return world.keys.a or not world.keys.b end)");
  EXPECT_TRUE(breaks(design, "invariant", {{"clients", "1"}}));
}

TEST(RedisLocks, AnOptimisticTransactionNeedsItsWatch) {
  const auto taking = [](const std::string& watch) {
    return token_lock_with("function acquire(lock) lock.token = uuid() " + watch + R"(
      if redis.call('EXISTS', lock.key) == 1 then redis.call('UNWATCH') return false end
      redis.call('MULTI') redis.call('SET', lock.key, lock.token, 'PX', lock.ttl)
      return redis.call('EXEC') end)");
  };
  EXPECT_TRUE(breaks(taking(""), "double-hold", {}));
  EXPECT_FALSE(breaks(taking("redis.call('WATCH', lock.key)"), "double-hold", {{"faults", "delay,crash"}}));
}

TEST(RedisLocks, ARestartForgetsLoadedScripts) {
  const Design design = token_lock_with(R"(
    function acquire(lock)
      lock.token, lock.sha = uuid(), redis.call('SCRIPT', 'LOAD', UNLOCK)
      return redis.call('SETNX', lock.key, lock.token) == 1
    end
    function release(lock)
      repeat local _, err = redis.try('EVALSHA', lock.sha, 1, lock.key, lock.token) until not err or err:find('NOSCRIPT')
    end)");
  EXPECT_FALSE(breaks(design, "stuck", {}));
  EXPECT_TRUE(breaks(design, "stuck", {{"faults", "restart"}, {"persistence", "always"}}));
}

TEST(RedisLocks, TheTimeLeftAndAClientsDateStayOpen) {
  const auto trusting = [](const std::string& left) {
    return token_lock_with("function acquire(lock) return take(lock) or redis.call('PTTL', lock.key) < " +
                           left +
                           " and redis.call('SET', lock.key, lock.token, 'XX', 'GET', 'PX', lock.ttl) end");
  };
  const Settings flags{{"attempts", "1"}, {"latency", "0ms"}};
  EXPECT_TRUE(breaks(trusting("10001"), "double-hold", flags));
  EXPECT_FALSE(breaks(trusting("-2"), "double-hold", flags));
  const Design dated = token_lock_with(
      "function acquire(lock) lock.token = uuid() return redis.call('SET', lock.key, lock.token, 'NX', "
      "'PXAT', now() + lock.ttl) end");
  EXPECT_FALSE(breaks(dated, "double-hold", {}));
  EXPECT_TRUE(breaks(dated, "double-hold", {{"faults", "client-clock"}, {"jump", "-11s"}}));
}

TEST(RedisLocks, WaitersThatKeepEachOtherOutForEverAreStuck) {
  const Design design = token_lock_with(R"(
    function acquire(lock)
      local first = random(1, 2)
      for _, part in ipairs({first, 3 - first}) do
        while redis.call('SETNX', part, 1) == 0 do sleep(50) end
      end
      return true
    end
    function release() redis.call('DEL', 1, 2) end)");
  EXPECT_TRUE(breaks(design, "stuck", {}));
  EXPECT_FALSE(breaks(design, "stuck", {{"clients", "1"}}));
}

}  // namespace
}  // namespace locklab::testing
