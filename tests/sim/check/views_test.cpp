// A view proves what is true of ordinary locks, and nothing that the clients outside it could break.
#include "sim/check/views.hpp"

#include <gtest/gtest.h>

#include "sim/survey/survey.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

constexpr Properties kAllThatViewsProve{Property::double_hold, Property::oversell, Property::lost_update,
                                        Property::foreign_release, Property::stuck};

Properties proved_by_views(const Design& design, const Settings& flags) {
  const Scenario scenario = fit_to_design(design, scenario_of(design, flags));
  checking::Views views(design, scenario, {.random_shortcut = false});
  views.prove(scenario.properties, 50'000);
  return views.proved();
}

// The whole search, with three clients, must show that a proof would be wrong.
void expect_no_proof(Property property, const std::string& changes, Settings flags = {}) {
  const Design design = token_lock_with(changes);
  flags.insert(
      {{"faults", "none"}, {"attempts", "1"}, {"stock", "3"}, {"property", std::string(name(property))}});
  EXPECT_EQ(
      check(design, scenario_of(design, flags), {.reductions = {.views = false}}).findings.at(0).verdict,
      Verdict::violated)
      << changes;
  EXPECT_FALSE(proved_by_views(design, flags).has(property)) << changes;
}

TEST(Views, ProveOrdinaryLocks) {
  EXPECT_EQ(proved_by_views(built_in("token-lua"), {{"faults", "crash"}}), kAllThatViewsProve);
  EXPECT_EQ(proved_by_views(built_in("watchdog"), {{"faults", "slow-work"}}), kAllThatViewsProve);
  EXPECT_EQ(proved_by_views(built_in("redlock"), {{"faults", "delay"}}), kAllThatViewsProve);
}

TEST(Views, HaveNoOutsidersDuringSetup) {
  const Design design = token_lock_with("function setup() assert(redis.call('DEL', 'lock') == 0) end");
  EXPECT_EQ(proved_by_views(design, {{"faults", "crash"}}), kAllThatViewsProve);
}

TEST(Views, ProveWhatIsLeftOfALockThatBreaks) {
  for (const char* fault : {"failover", "restart", "split-brain", "pause"})
    EXPECT_EQ(proved_by_views(built_in("redlock"), {{"faults", fault}}),
              (Properties{Property::foreign_release, Property::stuck}))
        << fault;
}

TEST(Views, LetAWatchdogRenewAnothersKey) {
  const Design design = token_lock_with(R"(
    function acquire(lock)
      if not redis.call('SET', lock.key, uuid(), 'NX', 'PX', lock.ttl) then return false end
      redis.call('PEXPIRE', lock.key, lock.ttl)
      return true
    end
    function release() end)");
  EXPECT_TRUE(proved_by_views(design, {{"faults", "pause"}}).has(Property::stuck));
}

TEST(Views, SeeAKeyThatOnlyAThirdClientHas) {
  expect_no_proof(Property::double_hold, R"(
    function acquire(lock) return not redis.call('SET', lock.key, uuid(), 'NX', 'PX', lock.ttl) end
    function release() end)");
}

TEST(Views, SeeAThirdClientChangeAnothersKey) {
  for (const std::string meddling :
       {"'DEL', lock.key", "'PEXPIRE', lock.key, 1", "'SET', lock.key, 'x', 'PX', 1"}) {
    expect_no_proof(Property::double_hold, R"(
      function acquire(lock)
        lock.token = uuid()
        if redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return true end
        redis.call()" + meddling + R"()
        return false
      end)");
  }
}

// The first only logs. The second leaves a mark, which lets in all who come later.
TEST(Views, TakeNoLogForAClientsOwn) {
  expect_no_proof(Property::double_hold, R"(
    function acquire(lock)
      return redis.call('EVAL', [[
        if redis.call('EXISTS', 'mark') == 1 then return 1 end
        if redis.call('EXISTS', 'log') == 1 then redis.call('SET', 'mark', 1) else redis.call('RPUSH', 'log', ARGV[1]) end
      ]], 0, now()) == 1
    end
    function release() end)",
                  {{"clients", "4"}});
}

TEST(Views, SeeWhatAnOutsiderLeavesBehind) {
  expect_no_proof(Property::stuck, R"(
    function acquire(lock)
      lock.token = uuid()
      return redis.call('SETNX', lock.key, lock.token) == 1 and redis.call('PEXPIRE', lock.key, lock.ttl)
    end)",
                  {{"faults", "crash"}});
}

TEST(Views, SeeNewcomersKeepAnothersKeyAlive) {
  expect_no_proof(Property::stuck, R"(
    function acquire(lock)
      lock.token = uuid()
      if redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) then return true end
      redis.call('PEXPIRE', lock.key, lock.ttl)
      return false
    end)",
                  {{"faults", "crash"}});
}

TEST(Views, SeeAThreadThatNeverEnds) {
  expect_no_proof(Property::stuck, R"(
    function acquire(lock)
      local token = uuid()
      if not redis.call('SET', lock.key, token, 'NX', 'PX', lock.ttl) then return false end
      spawn(function() while true do sleep(lock.ttl // 3) redis.call('SET', lock.key, token, 'XX', 'PX', lock.ttl) end end)
      return true
    end
    function release() end)");
}

// No newcomer meets this, since it is the holder who hangs.
TEST(Views, SeeAClientHangByItself) {
  expect_no_proof(Property::stuck, R"(
    local gate = mutex()
    function acquire(lock)
      gate:lock()
      lock.token = uuid()
      return redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl)
    end)",
                  {{"threads", "2"}, {"clients", "1"}});
}

TEST(Views, SaveStatesAndChangeNoVerdictOrDeadLine) {
  const Design design =
      design_of(std::string(built_in("redlock").source) + "function unused()\n  return 1\nend\n");
  const Scenario scenario = scenario_of(design, {{"faults", "crash,failover"}, {"nodes", "2"}});
  const Result with = check(design, scenario);
  const Result without = check(design, scenario, {.reductions = {.views = false}});
  EXPECT_LT(with.stats.states, without.stats.states);
  for (std::size_t place = 0; place < with.findings.size(); ++place)
    EXPECT_EQ(with.findings[place].verdict, without.findings[place].verdict);
  EXPECT_EQ(with.dead_lines, without.dead_lines);
  EXPECT_EQ(with.dead_lines.value_or(std::vector<int>()).size(), 1);
}

}  // namespace
}  // namespace locklab::testing
