#include "sim/survey/survey.hpp"

#include <gmock/gmock.h>

#include "sim/check/check.hpp"
#include "sim/studies/margin.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::ElementsAre;

Scenario fitted(const Design& design, Settings flags = {}) {
  return fit_to_design(design, scenario_of(design, std::move(flags)));
}

// `before` runs first in acquire.
Design lock_with_ttl(const std::string& ttl, const std::string& before = "") {
  return design_of("local cfg = {ttl = 1200000}\nfunction acquire(lock)\n" + before +
                   "\nreturn redis.call('SET', 'k', 1, 'NX', 'PX', " + ttl +
                   ")\nend\nfunction release() redis.call('DEL', 'k') end");
}

TEST(Survey, PlainLeaseGivesFourJumps) {
  for (const char* name : {"token-lua", "watchdog", "redlock", "zookeeper"})
    EXPECT_THAT(fitted(built_in(name)).jumps, ElementsAre(30'001ms, 60s, -30'001ms, -60s)) << name;
}

TEST(Survey, JumpsFollowTheDesignsOwnTtlUnlessTheyAreGiven) {
  const Design design = lock_with_ttl("1200000");
  EXPECT_THAT(fitted(design).jumps, ElementsAre(1'200'001ms, 2400s, -1'200'001ms, -2400s));
  EXPECT_THAT(fitted(design).durations, ElementsAre(1200s));
  EXPECT_THAT(fitted(design, {{"jump", "5s"}}).jumps, ElementsAre(5s));
}

TEST(Survey, ManyTtlsGiveAtMostEightJumps) {
  const Design design = lock_with_ttl("2000", "for i = 1, 6 do redis.call('SET', i, 1, 'EX', 3 ^ i) end");
  const std::vector<Millis> jumps = fitted(design).jumps;
  EXPECT_EQ(jumps.size(), 8U);
  for (const Millis jump : {2'001ms, 729'001ms, -729'001ms}) EXPECT_THAT(jumps, Contains(jump));
}

TEST(Survey, SeesTimesThatNoCommandShowsAndThoseOfRarePaths) {
  for (const auto& [code, duration] : std::initializer_list<std::pair<std::string, Millis>>{
           {"local at = redis.call('GET', 'at') redis.call('SET', 'at', now())"
            " if at and now() - at > 600000 then redis.call('DEL', 'k') end",
            600s},
           {"local elapsed = stopwatch() redis.call('PING') if elapsed() >= 5000 then return end", 5s},
           {"redis.call('BLPOP', 'queue', 7)", 7s},
           {"if redis.call('GET', 'k') then sleep(123) end", 123ms},
           {"if not redis.try('PING') then redis.call('SET', 'down', 1, 'EX', 900) end", 900s}})
    EXPECT_THAT(fitted(lock_with_ttl("lock.ttl", code)).durations, Contains(duration)) << code;
}

TEST(Survey, JumpPastAComparedAgeBreaksTheLock) {
  const Design design = design_of(R"(
    function acquire()
      if redis.call('SETNX', 'k', now()) == 1 then return true end
      local at = redis.call('GET', 'k')
      return at and now() - at > 600000
    end
    function release() redis.call('DEL', 'k') end)");
  const auto verdict = [&](const char* faults) {
    const Settings flags{{"faults", faults}, {"clients", "2"}, {"property", "double-hold"}};
    return check(design, scenario_of(design, flags)).findings.at(0).verdict;
  };
  EXPECT_EQ(verdict("none"), Verdict::holds);
  EXPECT_EQ(verdict("client-clock"), Verdict::violated);
}

TEST(Survey, KnowsWhetherTheLeaseIsRead) {
  EXPECT_FALSE(fitted(lock_with_ttl("30000", "-- not lock.ttl")).lease_is_read);
  EXPECT_FALSE(fitted(lock_with_ttl("cfg.ttl")).lease_is_read);
  EXPECT_FALSE(fitted(lock_with_ttl("lock.ttl", "lock.ttl = 5000")).lease_is_read);
  EXPECT_TRUE(
      fitted(lock_with_ttl("cfg.ttl", "if lock.product > 7 then sleep(lock.retry) end")).lease_is_read);
  EXPECT_TRUE(fitted(lock_with_ttl("it.ttl", "local it = lock")).lease_is_read);
  EXPECT_TRUE(fitted(lock_with_ttl("lock['ttl']")).lease_is_read);
  EXPECT_TRUE(fitted(built_in("zookeeper")).lease_is_read);
}

TEST(Survey, MarginRefusesALeaseThatIsNeverRead) {
  const Design design = lock_with_ttl("cfg.ttl");
  EXPECT_THAT([&] { find_margin(design, scenario_of(design), numeric_setting_named("lease")); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("never reads the lease")));
}

}  // namespace
}  // namespace locklab::testing
