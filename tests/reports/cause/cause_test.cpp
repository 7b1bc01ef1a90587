#include "reports/cause/cause.hpp"

#include <gmock/gmock.h>

#include "model/spec/catalogue.hpp"
#include "reports/cause/sifting.hpp"
#include "sim/check/check.hpp"
#include "sim/run/replay.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Trace counterexample_of(const Design& design, const std::string& faults, const std::string& property,
                        Settings flags = {}) {
  flags.insert({{"faults", faults}, {"property", property}});
  return check(design, scenario_of(design, flags)).findings.at(0).counterexample.value();
}

std::string said(const Trace& run) { return unmarked(cause_of(run).sentence, Language::en); }

// This is how a user would try it, and shares no judge with the sifting.
bool is_violated_without(const Trace& run, const std::set<std::size_t>& choices) {
  Trace fewer = run;
  fewer.choices.clear();
  fewer.loop.reset();
  for (std::size_t place = 0; place < run.choices.size(); ++place) {
    TimedChoice step = run.choices[place];
    const bool leaves_call = is_stroke(step.choice.move) && form_of(step.choice.move).runs_call;
    if (choices.contains(place) && !leaves_call) continue;
    if (choices.contains(place)) step.choice = {Move::execute, step.choice.thread};
    fewer.choices.push_back(step);
  }
  const Result result = replay_against(fewer, run.design).result;
  return std::ranges::find(result.findings, *run.property, &Finding::property)->verdict == Verdict::violated;
}

void expect_all_that_is_named_to_matter(const Trace& run) {
  const Cause cause = cause_of(run);
  SCOPED_TRACE(unmarked(cause.sentence, Language::en));
  const auto trials = Counterfactuals::of(run);
  ASSERT_NE(trials, nullptr);
  Alteration together;
  int needless_alone = 0;
  for (const Factor& factor : cause.factors) {
    const Alteration alteration = without(factor, run, *trials);
    if (!alteration.dropped.empty()) {
      EXPECT_FALSE(is_violated_without(run, alteration.dropped)) << factor.clause.en;
    }
    if (factor.key.empty()) continue;
    needless_alone += trials->ask(alteration) == Counterfactuals::Answer::averted ? 0 : 1;
    together.edits.insert(together.edits.end(), alteration.edits.begin(), alteration.edits.end());
  }
  // Keys that would each have done matter only together.
  if (needless_alone > 0) {
    EXPECT_GT(needless_alone, 1);
    EXPECT_EQ(trials->ask(together), Counterfactuals::Answer::averted);
  }
  // A shrunk run needs its faults, so none may go unnamed.
  EXPECT_EQ(cause.faults, faults_in(run));
}

// Gives how many there were.
int expect_true_causes(const Design& design, const Scenario& scenario) {
  const Result result = check(design, scenario);
  int told = 0;
  for (const Finding& finding : result.findings) {
    if (!finding.counterexample) continue;
    expect_all_that_is_named_to_matter(*finding.counterexample);
    ++told;
  }
  return told;
}

TEST(Cause, EachFaultAndKeyMattersInTheCatalogue) {
  int told = 0;
  for (const BuiltIn& entry : catalogue()) {
    SCOPED_TRACE(entry.name);
    const Design design = built_in(entry.name);
    for (const Claim& claim : design.claims) {
      if (!claim.violated.empty())
        told += expect_true_causes(design, claimed_scenario(design, {claim.settings, claim.violated}));
    }
  }
  EXPECT_GE(told, 90);
}

TEST(Cause, EachFaultAndKeyMattersInTheCases) {
  int told = 0;
  for (const std::string& name : case_names()) {
    SCOPED_TRACE(name);
    const Design design = design_of(case_source(name));
    for (const Expectation& expected : expectations_in(design.source)) {
      if (expected.verdict == "violated")
        told += expect_true_causes(design, scenario_of(design, expected.flags));
    }
  }
  EXPECT_GE(told, 60);
}

TEST(Cause, SaysWhichCallACrashCutOff) {
  EXPECT_THAT(said(counterexample_of(built_in("setnx"), "crash", "stuck")),
              HasSubstr("crashed before its `DEL`"));
  EXPECT_THAT(said(counterexample_of(built_in("setnx-expire"), "crash", "stuck")),
              HasSubstr("crashed before its `PEXPIRE`"));
}

TEST(Cause, NamesTheCounterThatAFailoverLost) {
  EXPECT_THAT(said(counterexample_of(built_in("fencing"), "failover", "oversell")),
              HasSubstr("`lock:fence` was lost"));
  EXPECT_THAT(said(counterexample_of(built_in("fencing"), "failover", "double-hold")),
              Not(HasSubstr("lock:fence")));
}

TEST(Cause, NobodyTakesALockThatIsNotThere) {
  EXPECT_THAT(said(counterexample_of(built_in("none"), "none", "oversell")),
              ::testing::AllOf(HasSubstr("without asking any server"), Not(HasSubstr("took the lock"))));
}

TEST(Cause, NamesALeakedWatchdogAndALeakedZnode) {
  EXPECT_THAT(
      said(counterexample_of(design_of(case_source("leaked-watchdog")), "none", "stuck", {{"clients", "1"}})),
      HasSubstr("extra thread renewed A's key `lock`"));
  EXPECT_THAT(said(counterexample_of(built_in("zookeeper-no-retry"), "lost-reply", "stuck")),
              HasSubstr("znode `/lock/n-0000000000` was left behind"));
}

TEST(Cause, AJamIsNotBlamedOnAKeyOfSetup) {
  const Design design = design_of(R"(
    function setup() redis.call('SET', 'a-limit', 5) end
    function acquire(lock) redis.call('GET', 'a-limit') return redis.call('SETNX', lock.key, 1) == 1 end
    function release(lock) redis.call('DEL', lock.key) end)");
  EXPECT_THAT(said(counterexample_of(design, "crash", "stuck")),
              ::testing::AllOf(HasSubstr("`lock` stayed"), Not(HasSubstr("a-limit"))));
}

TEST(Cause, ADoubleHoldIsBlamedOnTheDeletionAndItsLine) {
  const Trace run = counterexample_of(design_of(R"(function acquire(lock)
      redis.call('SET', 'last-seen', uuid())
      if redis.call('INCR', lock.key) == 1 then return true end
      redis.call('DEL', lock.key)
    end
    function release(lock) redis.call('DEL', lock.key) end)"),
                                      "none", "double-hold", {{"attempts", "1"}});
  EXPECT_THAT(said(run), ::testing::AllOf(::testing::ContainsRegex("deleted .'s key `lock`"),
                                          Not(HasSubstr("last-seen")), Not(HasSubstr("overwrote"))));
  EXPECT_EQ(cause_of(run).line, 4);
}

TEST(Cause, AnEntryIsBlamedOnTheAnswerThatDecidedIt) {
  const Design design = design_of(R"(function acquire(lock)
      redis.call('SET', lock.key, thread_id(), 'NX', 'PX', lock.ttl)
      if redis.call('GET', lock.key) ~= tostring(thread_id()) then return false end
      redis.call('INCR', 'grants')
      return true
    end
    function release(lock) redis.call('DEL', lock.key) end)");
  for (const char* property : {"double-hold", "oversell"}) {
    const Trace run = counterexample_of(design, "none", property, {{"clients", "2"}});
    EXPECT_THAT(said(run), HasSubstr("to its `GET`"));
    EXPECT_EQ(cause_of(run).line, 3);
    EXPECT_THAT(cause_of(run).harmless, ::testing::ElementsAre("grants"));
  }
}

TEST(Cause, NamesAFailureThatWasTakenForAGrant) {
  const Trace run = counterexample_of(design_of(R"(function acquire(lock)
      local ok, failure = redis.try('SET', lock.key, 1, 'NX', 'PX', lock.ttl)
      redis.try('INCR', 'tries')
      return ok or failure
    end
    function release(lock) redis.try('DEL', lock.key) end)"),
                                      "partition", "double-hold", {{"clients", "2"}});
  EXPECT_THAT(said(run), HasSubstr("went in though its `SET NX PX` had failed"));
  EXPECT_EQ(cause_of(run).line, 2);
}

TEST(Cause, NamesAReleaseByOneWhoWasRefused) {
  const Trace run = counterexample_of(design_of(R"(function setup() redis.call('RPUSH', 'permits', 1) end
    function acquire() return redis.call('LPOP', 'permits') end
    function release() redis.call('RPUSH', 'permits', 1) end
    function request(lock) if acquire(lock) then work() end release(lock) end)"),
                                      "none", "double-hold");
  EXPECT_THAT(said(run), HasSubstr("did not hold the lock, changed the key `permits` with `RPUSH`"));
  EXPECT_EQ(cause_of(run).line, 3);
}

TEST(Cause, AFaultThatDidNothingIsNotNamed) {
  Trace run = counterexample_of(built_in("none"), "none", "double-hold");
  run.scenario.faults = {Fault::restart};
  run.choices.insert(run.choices.begin() + 1, {{}, {Move::restart}});
  run = replay(run).trace;
  ASSERT_TRUE(faults_in(run).has(Fault::restart));
  EXPECT_THAT(said(run), Not(HasSubstr("restart")));
}

TEST(Cause, ALessonFitsOnlyItsOwnFailure) {
  const Design design = built_in("setnx-expire");
  const auto fits = [&](const char* fault, const char* property) {
    const Trace run = counterexample_of(design, fault, property, {{"clients", "2"}});
    return fits_lesson(cause_of(run), run);
  };
  EXPECT_TRUE(fits("crash", "stuck"));
  EXPECT_FALSE(fits("lost-reply", "stuck"));
  EXPECT_FALSE(fits("pause", "double-hold"));
}

TEST(Cause, AReplayTellsTheTracesOwnProperty) {
  Trace run = counterexample_of(built_in("token-lua"), "pause", "oversell");
  run.scenario.properties.add(Property::double_hold);
  EXPECT_EQ(first_violation(replay(run).result)->property, Property::oversell);
}

}  // namespace
}  // namespace locklab::testing
