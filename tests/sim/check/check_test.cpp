#include "sim/check/check.hpp"

#include <gmock/gmock.h>

#include "sim/run/replay.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

Result checked(const Design& design, const Settings& flags, const CheckOptions& options = {}) {
  return check(design, scenario_of(design, flags), options);
}

Verdict verdict_on(const Design& design, Settings flags, const char* property = "double-hold") {
  flags.insert({{"faults", "none"}, {"clients", "2"}, {"property", property}});
  const Result result = checked(design, flags);
  EXPECT_EQ(result.stats.runs, 0) << "the search fell back on chance";
  return result.findings.at(0).verdict;
}

std::vector<Verdict> verdicts_of(const Result& result) {
  std::vector<Verdict> verdicts;
  for (const Finding& finding : result.findings) verdicts.push_back(finding.verdict);
  return verdicts;
}

class CheckOnTheLadder : public ::testing::TestWithParam<std::string> {};

TEST_P(CheckOnTheLadder, AgreesWithTheOracle) {
  int rows = 0;
  for (const OracleCell& cell : oracle_cells()) {
    if (cell.design != GetParam()) continue;
    const Settings flags = cell.flags();
    for (const Finding& finding : checked(built_in(cell.design), flags).findings) {
      ++rows;
      EXPECT_EQ(finding.verdict, cell.violated.at(finding.property) ? Verdict::violated : Verdict::holds)
          << cell.fault << ' ' << name(finding.property);
      if (finding.counterexample) {
        EXPECT_EQ(trace_text(replay(*finding.counterexample).trace), trace_text(*finding.counterexample));
      }
    }
  }
  EXPECT_EQ(rows, 32);
}

TEST_P(CheckOnTheLadder, NoReductionChangesAVerdict) {
  for (const char* fault : {"none", "slow-work", "crash", "pause", "failover"}) {
    const Settings flags{{"faults", fault}, {"clients", "2"}, {"attempts", "1"}};
    const Result reduced = checked(built_in(GetParam()), flags);
    for (bool Reductions::* const reduction :
         {&Reductions::symmetry, &Reductions::tokens, &Reductions::partial_order, &Reductions::abstraction,
          &Reductions::memo}) {
      CheckOptions options;
      options.reductions.*reduction = false;
      EXPECT_EQ(verdicts_of(checked(built_in(GetParam()), flags, options)), verdicts_of(reduced)) << fault;
    }
  }
}

#ifdef __SANITIZE_ADDRESS__
// A search is many times slower here. Between them, these two use clocks, threads, scripts and replicas.
INSTANTIATE_TEST_SUITE_P(Some, CheckOnTheLadder, ::testing::Values("getset", "watchdog"));
#else
INSTANTIATE_TEST_SUITE_P(Each, CheckOnTheLadder, ::testing::ValuesIn(oracle_designs()));
#endif

TEST(Check, NoReductionChangesAVerdictWhereTheShopLosesConnections) {
  for (const char* name : {"get-lock", "for-update", "lock-order-deadlock"}) {
    const Settings flags{
        {"faults", "pause,lost-reply,delay,partition"}, {"clients", "2"}, {"stock", "1"}, {"attempts", "1"}};
    CheckOptions options;
    options.reductions.symmetry = options.reductions.partial_order = false;
    EXPECT_EQ(verdicts_of(checked(built_in(name), flags, options)),
              verdicts_of(checked(built_in(name), flags)))
        << name;
  }
}

// The lock is held for one reply, two calls to the shop and their replies, and the work.
TEST(Check, ALeaseThatIsOneMillisecondShortIsFound) {
  EXPECT_EQ(verdict_on(built_in("token-lua"), {{"work", "20s"}, {"lease", "20005ms"}}), Verdict::holds);
  EXPECT_EQ(verdict_on(built_in("token-lua"), {{"work", "20s"}, {"lease", "20004ms"}}), Verdict::violated);
}

TEST(Check, ARenewalAtAnOddIntervalIsJudgedToTheMillisecond) {
  const auto renewing_every = [](const std::string& interval) {
    return token_lock_with(R"(
      function acquire(lock)
        if not take(lock) then return false end
        spawn(function()
          repeat sleep()" + interval +
                           R"() until lock.done or redis.call('PEXPIRE', lock.key, lock.ttl) == 0
        end)
        return true
      end
      function release(lock) lock.done = true give(lock) end)");
  };
  EXPECT_EQ(verdict_on(renewing_every("7001"), {{"faults", "slow-work"}}), Verdict::holds);
  EXPECT_EQ(verdict_on(renewing_every("29998"), {{"faults", "slow-work"}}), Verdict::holds);
  EXPECT_EQ(verdict_on(renewing_every("29999"), {{"faults", "slow-work"}}), Verdict::violated);
}

TEST(Check, SecondsThatAreTakenForMillisecondsAreFound) {
  const auto with_unit = [](const std::string& unit) {
    return token_lock_with(
        "function acquire(lock) lock.token = uuid() return redis.call('SET', lock.key, "
        "lock.token, 'NX', '" +
        unit + "', lock.ttl // 1000) end");
  };
  EXPECT_EQ(verdict_on(with_unit("EX"), {}), Verdict::holds);
  EXPECT_EQ(verdict_on(with_unit("PX"), {}), Verdict::violated);
}

TEST(Check, TwoSleepsOnOneLineAreTwoStates) {
  const auto sleeping = [](const std::string& sleeps) {
    return token_lock_with("function purchase() " + sleeps + " end");
  };
  EXPECT_EQ(verdict_on(sleeping("sleep(20000)"), {}), Verdict::holds);
  EXPECT_EQ(verdict_on(sleeping("sleep(20000); sleep(20000)"), {}), Verdict::violated);
}

TEST(Check, StateThatOnlyAClosureOrAMetatableKnowsIsKept) {
  for (const std::string counter :
       {"local n = 0 local function count() n = n + 1 return n end",
        "local t = setmetatable({}, {n = 0}) local function count() "
        "local m = getmetatable(t) m.n = m.n + 1 return m.n end",
        "local function count() string.n = (string.n or 0) + 1 return string.n end"}) {
    const Design design = token_lock_with(
        counter +
        " function acquire(lock) while not take(lock) and count() < 4 do sleep(1) end return true end");
    EXPECT_EQ(verdict_on(design, {}), Verdict::violated) << counter;
  }
}

TEST(Check, AnEndlessRetryWithFreshTokensEnds) {
  const Design design =
      token_lock_with("function acquire(lock) while not take(lock) do sleep(20) end return true end");
  EXPECT_THAT(verdicts_of(checked(design, {{"faults", "crash"}})), ::testing::Each(Verdict::holds));
}

TEST(Check, TwoLeftOverWatchdogsLeaveTheLockStuckBetweenThem) {
  const Design design = token_lock_with(R"(function acquire(lock)
    if not redis.call('SET', lock.key, 'taken', 'NX', 'PX', lock.ttl + 3) then return false end
    spawn(function() repeat sleep(lock.ttl - 2) until redis.call('PEXPIRE', lock.key, lock.ttl + 3) == 0 end)
    return true
  end
  function release(lock) redis.call('PEXPIRE', lock.key, 1) end)");
  const Settings flags{
      {"clients", "1"}, {"threads", "2"}, {"attempts", "1"}, {"latency", "0ms"}, {"work", "29.996s"}};
  EXPECT_EQ(verdict_on(design, flags, "stuck"), Verdict::violated);
}

TEST(Check, AWatchdogThatNeverStopsLeavesTheLockStuck) {
  const Design design = token_lock_with(R"(
    function acquire(lock)
      if not take(lock) then return false end
      spawn(function() while true do sleep(10000) redis.call('PEXPIRE', lock.key, lock.ttl) end end)
      return true
    end
    function release() end)");
  EXPECT_EQ(verdict_on(design, {}, "stuck"), Verdict::violated);
  EXPECT_EQ(verdict_on(token_lock_with("function release() end"), {}, "stuck"), Verdict::holds);
}

TEST(Check, ADesignThatTellsTokensOrUsersApartIsNotReduced) {
  for (const std::string privileged : {"uuid():sub(1, 1) == 'B'", "lock.user == 2"}) {
    EXPECT_EQ(
        verdict_on(token_lock_with("function acquire(lock) return take(lock) or " + privileged + " end"), {}),
        Verdict::violated)
        << privileged;
  }
}

TEST(Check, TimingThatItCannotFollowIsUnknownAndSaysWhy) {
  const Design design =
      token_lock_with("function acquire(lock)\n  return now() & 7 >= 0 and take(lock)\nend");
  const Finding finding = checked(design, {{"faults", "none"}, {"property", "double-hold"}}).findings.at(0);
  EXPECT_EQ(finding.verdict, Verdict::unknown);
  EXPECT_EQ(finding.reason.value_or(UnknownReason{}).limit, Limit::timing);
  EXPECT_EQ(finding.reason.value_or(UnknownReason{}).line, 3);
}

TEST(Check, ANewcomerThatGoesByAnEndlessCountIsUnknown) {
  const Design design =
      token_lock_with("function acquire(lock) return redis.call('RPUSH', 'tries', 1) > 0 and take(lock) end");
  const Finding finding =
      checked(design, {{"faults", "crash"}, {"attempts", "1"}, {"property", "stuck"}}).findings.at(0);
  EXPECT_EQ(finding.verdict, Verdict::unknown);
  EXPECT_EQ(finding.reason.value_or(UnknownReason{}).obstacle, Obstacle::endless_change);
}

TEST(Check, EachLimitGivesUnknown) {
  const std::atomic<bool> interrupted = true;
  const std::map<Limit, CheckOptions> limits{{Limit::states, {.max_states = 10}},
                                             {Limit::time, {.time_limit = Millis{0}}},
                                             {Limit::memory, {.max_bytes = 1}},
                                             {Limit::interrupted, {.interrupted = &interrupted}}};
  for (const auto& [limit, options] : limits) {
    for (const Finding& finding : checked(built_in("token-lua"), {{"faults", "crash"}}, options).findings) {
      EXPECT_EQ(finding.verdict, Verdict::unknown);
      EXPECT_EQ(finding.reason.value_or(UnknownReason{Limit::timing}).limit, limit);
    }
  }
}

TEST(Check, LinesThatNeverRanAreListed) {
  const Design design = token_lock_with(R"(function release(lock)
    if not pcall(give, lock) then
      log('lost')
    end
  end)");
  EXPECT_THAT(checked(design, {{"faults", "none"}}).dead_lines,
              ::testing::Optional(::testing::ElementsAre(4)));
  EXPECT_THAT(checked(design, {{"faults", "restart"}}).dead_lines, ::testing::Optional(::testing::IsEmpty()));
}

TEST(Check, AMistakeOnARarePathComesWithItsRun) {
  const Design design = token_lock_with(
      "function release(lock) if redis.call('GET', lock.key) ~= lock.token then lock.none.x = 1 end end");
  EXPECT_THROW(checked(design, {{"faults", "pause"}}), MistakenRun);
}

// A change of one of these needs an explanation: a count that falls may be runs that are no longer tried.
TEST(Check, SmallScenariosHaveTheirCountsOfStates) {
  struct Pinned {
    const char* design;
    const char* fault;
    const char* property;
    std::uint64_t states;
  };
  for (const Pinned& it : std::initializer_list<Pinned>{{"token-lua", "none", "double-hold", 23},
                                                        {"token-lua", "crash", "stuck", 53},
                                                        {"watchdog", "slow-work", "double-hold", 516},
                                                        {"getset", "crash", "stuck", 152},
                                                        {"spin-lock", "none", "no-progress", 19},
                                                        {"zookeeper", "crash", "double-hold", 209}}) {
    const Settings flags{{"faults", it.fault}, {"property", it.property}, {"clients", "2"}, {"stock", "1"}};
    const Result result = checked(built_in(it.design), flags);
    EXPECT_EQ(result.findings.at(0).verdict, Verdict::holds) << it.design;
    EXPECT_EQ(result.stats.states, it.states) << it.design << ' ' << it.property;
  }
}

TEST(Check, WorkThatEndsJustAtTheExpiryRacesWithTheNextHolder) {
  const Design design = built_in("token-get-del");
  EXPECT_EQ(verdict_on(design, {{"faults", "slow-work"}}, "foreign-release"), Verdict::violated);
  EXPECT_EQ(verdict_on(design, {{"faults", "slow-work"}, {"latency", "0ms"}}, "foreign-release"),
            Verdict::holds);
}

TEST(Check, TheResultDoesNotDependOnTheJobs) {
  const Settings flags{{"faults", "pause"}, {"clients", "4"}, {"latency", "0ms"}};
  const Result alone = checked(built_in("fencing"), flags, {.jobs = 1});
  const Result shared = checked(built_in("fencing"), flags, {.jobs = 3});
  EXPECT_EQ(alone.stats.states, shared.stats.states);
  EXPECT_EQ(verdicts_of(alone), verdicts_of(shared));
  EXPECT_EQ(trace_text(alone.findings[0].counterexample.value()),
            trace_text(shared.findings[0].counterexample.value()));
}

}  // namespace
}  // namespace locklab::testing
