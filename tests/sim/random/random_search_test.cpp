#include "sim/random/random_search.hpp"

#include <gmock/gmock.h>

#include "sim/run/replay.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

Result search(const Design& design, const Settings& flags, const SearchOptions& options = {.runs = 3000}) {
  return random_search(design, scenario_of(design, flags), options);
}

std::vector<std::string_view> violated(const Design& design, const Settings& flags) {
  std::vector<std::string_view> names;
  for (const Finding& finding : search(design, flags).findings) {
    if (finding.verdict == Verdict::violated) names.push_back(name(finding.property));
  }
  return names;
}

Trace first_trace(const Result& result) { return result.findings.at(0).counterexample.value_or(Trace{}); }

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

class RandomSearchOnTheLadder : public ::testing::TestWithParam<std::string> {};

TEST_P(RandomSearchOnTheLadder, AgreesWithTheOracle) {
  int rows = 0;
  for (const OracleCell& cell : oracle_cells()) {
    if (cell.design != GetParam()) continue;
    const Settings flags = cell.flags();
    for (const Finding& finding : search(built_in(cell.design), flags, {}).findings) {
      ++rows;
      EXPECT_EQ(finding.verdict, cell.violated.at(finding.property) ? Verdict::violated : Verdict::not_found)
          << cell.fault << ' ' << name(finding.property);
      if (finding.counterexample) {
        EXPECT_EQ(trace_text(replay(*finding.counterexample).trace), trace_text(*finding.counterexample));
      }
    }
  }
  EXPECT_EQ(rows, 32);
}

#ifdef __SANITIZE_ADDRESS__
// A search is many times slower here. Between them, these two use threads, scripts and replicas.
INSTANTIATE_TEST_SUITE_P(Some, RandomSearchOnTheLadder, ::testing::Values("watchdog", "token-wait"));
#else
INSTANTIATE_TEST_SUITE_P(Each, RandomSearchOnTheLadder, ::testing::ValuesIn(oracle_designs()));
#endif

TEST(RandomSearch, ALeaseMustOutlastTheWork) {
  const Design design = built_in("token-lua");
  EXPECT_THAT(violated(design, {{"faults", "none"}, {"work", "20s"}, {"lease", "21s"}}), IsEmpty());
  EXPECT_THAT(violated(design, {{"faults", "none"}, {"work", "20s"}, {"lease", "19s"}}),
              ElementsAre("double-hold", "oversell", "lost-update"));
}

TEST(RandomSearch, AWatchdogMustRenewBeforeTheLeaseEnds) {
  const auto renewing_every = [](const std::string& interval) {
    return token_lock_with(R"(
      function acquire(lock)
        if not take(lock) then return false end
        spawn(function()
          while not lock.done do sleep()" +
                           interval +
                           R"() if not lock.done then redis.call('PEXPIRE', lock.key, lock.ttl) end end
        end)
        return true
      end
      function release(lock) lock.done = true give(lock) end)");
  };
  EXPECT_THAT(violated(renewing_every("lock.ttl / 2"), {{"faults", "slow-work"}}), IsEmpty());
  EXPECT_THAT(violated(renewing_every("lock.ttl + 100"), {{"faults", "slow-work"}}), Contains("double-hold"));
}

TEST(RandomSearch, AValidityThatIsAMillisecondTooLongIsFound) {
  for (const std::string clock : {"stopwatch()", "now"}) {
    const auto valid_for = [&](const std::string& excess) {
      return token_lock_with(
          "function acquire(lock) local clock = " + clock +
          " local start = clock() return take(lock) and clock() - start <= lock.ttl - lock.work + " + excess +
          " end");
    };
    const Settings flags{
        {"faults", "delay"}, {"lease", "2s"}, {"latency", "0ms"}, {"property", "double-hold"}};
    for (std::uint64_t seed = 1; seed <= 4; ++seed)
      EXPECT_EQ(search(valid_for("1"), flags, {.runs = 1000, .seed = seed}).findings.at(0).verdict,
                Verdict::violated)
          << clock << ' ' << seed;
  }
}

// The holder's four messages to the shop must all be slow, and the rival's six to the nodes all come first.
TEST(RandomSearch, SoIsAQuorumsThatAllowsForEveryMessageButOne) {
  const Design design = design_of(R"(
    function acquire(lock)
      local elapsed, votes = stopwatch(), 0
      for _, node in ipairs(nodes) do
        if node.try('SET', lock.key, 'taken', 'NX', 'PX', lock.ttl) then votes = votes + 1 end
      end
      return votes > #nodes // 2 and elapsed() + lock.work + 3 <= lock.ttl
    end
    function release() end)");
  const Settings flags{{"nodes", "3"},
                       {"clients", "2"},
                       {"faults", "delay"},
                       {"work", "29500ms"},
                       {"property", "double-hold"}};
  EXPECT_THAT(violated(design, flags), ElementsAre("double-hold"));
}

TEST(RandomSearch, ARunThatAimsAtAThresholdStillLetsRequestsTakeTurns) {
  const Result result = search(built_in("redlock"), {{"property", "no-progress"}}, {.runs = 100});
  EXPECT_THAT(result.scenario.thresholds, ::testing::Not(IsEmpty()));
  EXPECT_EQ(result.findings.at(0).verdict, Verdict::not_found);
}

TEST(RandomSearch, CheckingBeforeSettingIsARace) {
  const Design design = token_lock_with(R"(
    function acquire(lock)
      lock.token = uuid()
      return redis.call('EXISTS', lock.key) == 0 and redis.call('SET', lock.key, lock.token, 'PX', lock.ttl)
    end)");
  EXPECT_THAT(violated(design, {{"faults", "none"}}), Contains("double-hold"));
}

TEST(RandomSearch, AMutexGuardsOneProcessOnly) {
  const Design design = design_of(R"(
    local guard = mutex()
    function acquire() guard:lock() return true end
    function release() guard:unlock() end)");
  EXPECT_THAT(violated(design, {{"faults", "none"}, {"clients", "1"}, {"threads", "3"}}), IsEmpty());
  EXPECT_THAT(violated(design, {{"faults", "none"}, {"clients", "2"}}), Contains("oversell"));
}

TEST(RandomSearch, ALockThatNeverGrantsMakesNoProgress) {
  EXPECT_THAT(violated(token_lock_with("function acquire() return false end"), {{"faults", "none"}}),
              ElementsAre("stuck", "no-progress"));
  EXPECT_THAT(
      violated(token_lock_with("function acquire() while true do sleep(20) end end"), {{"faults", "none"}}),
      ElementsAre("stuck", "no-progress"));
}

TEST(RandomSearch, AViolationWhileAWaitIsWaitedOutIsShown) {
  const Design design = design_of(R"(
    design = { users = 1 }
    function setup() db.unique_orders() end
    function acquire(l) l.shared = true db.begin() return true end
    function purchase(l) pcall(db.add_order) pcall(db.decrement_if_positive) l.n = db.orders() end
    function release(l) if random(0, 1) == 0 then db.commit() else db.rollback() end end)");
  const Scenario scenario = scenario_of(design, {{"clients", "2"}, {"faults", "lost-reply"}});
  const Result result = random_search(design, scenario, {.runs = 60, .seed = 3});
  EXPECT_EQ(std::ranges::find(result.findings, Property::oversell, &Finding::property)->verdict,
            Verdict::violated);
}

TEST(RandomSearch, ALockThatOnlyExpiresMakesNoProgressButIsNotStuck) {
  EXPECT_THAT(violated(token_lock_with("function release() end"), {{"faults", "none"}}),
              ElementsAre("no-progress"));
  const Design spinning = token_lock_with(R"(
    function acquire(lock) while not take(lock) do sleep(20) end return true end
    function release() end)");
  EXPECT_THAT(violated(spinning, {{"faults", "none"}}), ElementsAre("no-progress"));
}

TEST(RandomSearch, ASpinLockWithALeaseSurvivesACrash) {
  const Design design =
      token_lock_with("function acquire(lock) while not take(lock) do sleep(20) end return true end");
  EXPECT_THAT(violated(design, {{"faults", "crash"}}), IsEmpty());
}

TEST(RandomSearch, NewcomersKeepAliveTheTtlThatTheySetThemselves) {
  const Design design = token_lock_with(R"(
    function acquire(lock)
      lock.token = uuid()
      local won = redis.call('SETNX', lock.key, lock.token) == 1
      redis.call('PEXPIRE', lock.key, 100 * lock.ttl)
      return won
    end)");
  EXPECT_THAT(violated(design, {{"faults", "crash"}, {"property", "stuck"}}), ElementsAre("stuck"));
}

TEST(RandomSearch, APausedHolderShrinksToTenStepsForEverySeed) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const Result result = search(built_in("token-lua"), {{"faults", "pause"}, {"property", "double-hold"}},
                                 {.runs = 500, .seed = seed});
    ASSERT_EQ(result.findings[0].verdict, Verdict::violated);
    EXPECT_LE(count_steps(first_trace(result).events), 10);
  }
}

TEST(RandomSearch, TheResultDoesNotDependOnTheJobs) {
  const Result alone = search(built_in("getset"), {}, {.runs = 3000, .seed = 7, .jobs = 1});
  const Result shared = search(built_in("getset"), {}, {.runs = 3000, .seed = 7, .jobs = 3});
  ASSERT_EQ(alone.findings[0].verdict, Verdict::violated);
  for (std::size_t at = 0; at < alone.findings.size(); ++at) {
    EXPECT_EQ(trace_text(alone.findings[at].counterexample.value_or(Trace{})),
              trace_text(shared.findings[at].counterexample.value_or(Trace{})));
  }
}

TEST(RandomSearch, ASweepThatEndsEarlyHasTheFirstViolationsOfEachProperty) {
  const Design design = built_in("token-lua");
  const auto swept = [&](const std::string& properties, const SearchOptions& options) {
    return sweep(design, scenario_of(design, {{"faults", "pause"}, {"property", properties}}), options);
  };
  const Sweep whole = swept("double-hold,oversell", {.runs = 5000});
  const SearchOptions early{.runs = 5000, .shrunk_each = 2, .ends_when_violated = true};
  const Sweep alone = swept("double-hold,oversell", early);
  EXPECT_LT(alone.stats.runs, 1000);
  for (const auto& [property, runs] : whole.violations) {
    ASSERT_GE(alone.violations.at(property).size(), 2);
    EXPECT_TRUE(std::equal(runs.begin(), std::next(runs.begin(), 2), alone.violations.at(property).begin()));
  }
  SearchOptions shared = early;
  shared.jobs = 3;
  EXPECT_EQ(swept("double-hold,oversell", shared).violations, alone.violations);
  EXPECT_EQ(swept("double-hold,foreign-release", early).stats.runs, 5000);
}

TEST(Replay, AMendedLockSurvivesTheSameSchedule) {
  const Trace trace =
      first_trace(search(built_in("token-lua"), {{"faults", "slow-work"}, {"property", "double-hold"}}));
  EXPECT_EQ(replay_against(trace, built_in("watchdog")).trace.property, std::nullopt);
  EXPECT_EQ(replay_against(trace, built_in("set-nx-px")).trace.property, Property::double_hold);
  EXPECT_EQ(replay_against(trace, built_in("token-wait")).trace.property, Property::double_hold);
}

TEST(Replay, AChoiceThatIsNotOpenMeansADamagedTrace) {
  Trace trace =
      first_trace(search(built_in("token-lua"), {{"faults", "pause"}, {"property", "double-hold"}}));
  Trace cut = trace;
  cut.choices.pop_back();
  EXPECT_THROW(replay(cut), InputError);
  trace.choices.erase(trace.choices.begin());
  EXPECT_THROW(replay(trace), InputError);
}

}  // namespace
}  // namespace locklab::testing
