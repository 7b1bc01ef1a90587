// Ordinary ways with time and counts get a verdict, and the right one to the millisecond.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "sim/check/check.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

// With no random run to help.
Result searched(const std::string& changes, Settings flags) {
  const Design design = token_lock_with(changes);
  flags.insert({{"faults", "none"},
                {"clients", "2"},
                {"attempts", "1"},
                {"latency", "0ms"},
                {"stock", "1"},
                {"property", "double-hold"}});
  return check(design, scenario_of(design, flags),
               {.max_states = 200'000, .random_shortcut = false, .random_fallback = false});
}

Verdict verdict_of(const std::string& changes, Settings flags = {}) {
  return searched(changes, std::move(flags)).findings.at(0).verdict;
}

// It holds with so much work, and not with a millisecond more.
void expect_longest_work(const std::string& changes, int millis, Settings flags = {}) {
  flags["work"] = fmt::format("{}ms", millis);
  EXPECT_EQ(verdict_of(changes, flags), Verdict::holds) << changes;
  flags["work"] = fmt::format("{}ms", millis + 1);
  EXPECT_EQ(verdict_of(changes, flags), Verdict::violated) << changes;
}

// A deadline in Redis, which a script takes over once it has passed.
std::string with_deadline(const std::string& clock, const std::string& lease) {
  return fmt::format(R"(
    function acquire(lock)
      return redis.call('EVAL', [[
        if tonumber(redis.call('GET', KEYS[1]) or 0) < tonumber(ARGV[1]) then return redis.call('SET', KEYS[1], ARGV[2]) end
      ]], 1, lock.key, {0}, {0} + {1})
    end
    function release(lock) end)",
                     clock, lease);
}

TEST(Units, ADeadlineThatIsRoundedDownEndsUpTo999MsEarly) {
  expect_longest_work(with_deadline("now() // 1000", "29"), 29'000);
  expect_longest_work(with_deadline("math.floor(now() / 1000)", "29"), 29'000);
  expect_longest_work(with_deadline("math.ceil(now() / 1000)", "29"), 29'000);
  expect_longest_work(with_deadline("now() // 60000", "1"), 60'000);
}

TEST(Units, FinerOnesLoseNothing) {
  expect_longest_work(with_deadline("now() / 1000", "30"), 30'000);
  expect_longest_work(with_deadline("now() * 1000", "30000000"), 30'000);
  expect_longest_work(with_deadline("now() * 1000 // 1000", "30000"), 30'000);
}

TEST(Units, RedisTakesADateOrATtlThatIsOpen) {
  const auto expiring = [](const char* option) {
    return fmt::format(
        "function acquire(lock) lock.token = uuid() local began = stopwatch() sleep(random(0, 100)) "
        "return redis.call('SET', lock.key, lock.token, 'NX', {}) end",
        option);
  };
  expect_longest_work(expiring("'EXAT', now() // 1000 + 30"), 29'001);
  expect_longest_work(expiring("'PX', 30000 - began()"), 29'900);
}

TEST(Scripts, ComputeWithTheServersTime) {
  const auto by_time = [](const char* reading, const char* lease) {
    return fmt::format(R"(
      function acquire(lock)
        return redis.call('EVAL', [[
          local t = redis.call('TIME')
          if tonumber(redis.call('GET', KEYS[1]) or 0) < {0} then return redis.call('SET', KEYS[1], {0} + {1}) end
        ]], 1, lock.key)
      end
      function release(lock) end)",
                       reading, lease);
  };
  expect_longest_work(by_time("t[1] * 1000 + math.floor(t[2] / 1000)", "30000"), 30'000);
  expect_longest_work(by_time("t[1] * 1e6 + t[2]", "3e7"), 30'000);
  expect_longest_work(by_time("tonumber(t[1])", "29"), 29'000);
}

TEST(Scripts, ScoreByTheServersTime) {
  expect_longest_work(R"(
    function acquire(lock)
      lock.token = uuid()
      return redis.call('EVAL', [[
        local clock = redis.call('TIME')
        local millis = clock[1] * 1000 + math.floor(clock[2] / 1000)
        redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', millis)
        return redis.call('ZCARD', KEYS[1]) == 0 and redis.call('ZADD', KEYS[1], millis + 30000, ARGV[1])
      ]], 1, lock.key, lock.token)
    end
    function release(lock) redis.call('ZREM', lock.key, lock.token) end)",
                      29'999);
}

TEST(Scripts, TakeApartAStoredDeadline) {
  for (
      const char* form :
      {R"(local value, seen = ARGV[1] .. ':' .. ARGV[2] + 30000, tonumber(string.match(old or ':0', ':(%d+)$')))",
       R"(local value, seen = cjson.encode({ ARGV[1], ARGV[2] + 30000 }), cjson.decode(old or '[0, 0]')[2])"}) {
    expect_longest_work(fmt::format(R"(
      function acquire(lock)
        return redis.call('EVAL', [=[local old = redis.call('GET', KEYS[1]) {}
          if seen < tonumber(ARGV[2]) then return redis.call('SET', KEYS[1], value) end]=], 1, lock.key, uuid(), now())
      end
      function release(lock) end)",
                                    form),
                        30'000);
  }
}

TEST(Scripts, AnErrorNamesTheScriptsOwnLine) {
  EXPECT_EQ(verdict_of(R"(function acquire(lock)
    local _, cause = redis.try('EVAL', 'local n = 1\nreturn n + {}', 0)
    return take(lock) or not cause:find('user_script:2:', 1, true) end)"),
            Verdict::holds);
}

const std::string kSpin = "function acquire(lock) while not take(lock) do {} sleep(50) end return true end";

std::uint64_t states_with(const std::string& each_turn) {
  const Result result =
      searched(fmt::format(fmt::runtime(kSpin), each_turn), {{"faults", "crash"}, {"property", "stuck"}});
  EXPECT_EQ(result.findings.at(0).verdict, Verdict::holds) << each_turn;
  return result.stats.states;
}

TEST(Estimates, WhatIsOnlyLoggedOrStoredIsNoPartOfTheState) {
  EXPECT_EQ(states_with("log(string.format('%.3f %d', now() / 1000, now() // 1000) .. now() % 7)"),
            states_with(""));
  EXPECT_EQ(states_with("redis.call('SET', 'tried', now() // 1000)"),
            states_with("redis.call('SET', 'tried', 1)"));
  EXPECT_EQ(states_with("redis.call('INCR', 'tries')"), states_with("redis.call('SET', 'tries', 1)"));
}

TEST(Estimates, ALogThatNobodyReadsIsNotKept) {
  const std::uint64_t plain = states_with("redis.call('SET', 'log', 1)");
  EXPECT_EQ(states_with("redis.call('RPUSH', 'log', 'tried at ' .. now())"), plain);
  EXPECT_EQ(states_with("redis.call('ZADD', 'log', now(), lock.token .. ':' .. now())"), plain);
  EXPECT_EQ(states_with("redis.call('EVAL', [[redis.call('LPUSH', 'log', cjson.encode({ at = ARGV[1] }))]], "
                        "0, now() / 1000)"),
            plain);
}

TEST(Estimates, ALogIsKeptOnceSomethingDependsOnIt) {
  const std::string noted = "function note(lock) return redis.call('RPUSH', 'log', 'at ' .. now()) end ";
  for (const char* test : {"note(lock) == 2", "note(lock) and redis.call('LLEN', 'log') == 2"}) {
    EXPECT_EQ(verdict_of(noted + fmt::format("function acquire(lock) return {} or take(lock) end", test)),
              Verdict::violated)
        << test;
  }
  const std::string acquire = noted + "function acquire(lock) note(lock) return take(lock) end ";
  EXPECT_EQ(verdict_of(acquire + "function invariant(world) return not (world.keys.log or {})[2] end",
                       {{"property", "invariant"}}),
            Verdict::violated);
  const auto trimming = [&](int kept) {
    return verdict_of(
        acquire + fmt::format("function release(lock) redis.call('LTRIM', 'log', -{}, -1) end", kept),
        {{"property", "foreign-release"}});
  };
  EXPECT_EQ(trimming(2), Verdict::holds);
  EXPECT_EQ(trimming(1), Verdict::violated);
}

TEST(Estimates, ALongLoopHasNoMoreStatesThanAShortOne) {
  for (const char* loop :
       {"for n = 1, {} do if take(lock) then return true end sleep(10 + math.random() * n) end",
        "local n = 0 repeat if take(lock) then return true end n = n + 1 sleep(10) until n == {}",
        "lock.left = {} while lock.left > 0 do if take(lock) then return true end sleep(10) lock.left = "
        "lock.left - 1 end"}) {
    const auto states = [&](int tries) {
      const Result result = searched(
          "function acquire(lock) " + fmt::format(fmt::runtime(loop), tries) + " end", {{"faults", "crash"}});
      EXPECT_EQ(result.findings.at(0).verdict, Verdict::holds) << loop;
      return result.stats.states;
    };
    EXPECT_LE(states(100'000), states(20) * 5 / 4) << loop;
  }
}

// One who has polled so often goes in all the same.
TEST(Estimates, ACountThatMattersIsMadeExact) {
  for (const char* loop :
       {"for _ = 1, 20 do if take(lock) then break end sleep(100) end",
        "local n = 0 while not take(lock) do sleep(100) n = n + 1 if n >= 20 then break end end"})
    expect_longest_work(fmt::format("function acquire(lock) {} return true end", loop), 1'999);
}

TEST(Estimates, ALoopInSetupIsCounted) {
  for (const char* loop : {"for i = 1, 5 do redis.call('RPUSH', 'items', i) end",
                           "for _ = 1, 5 do redis.call('RPUSH', 'items', 'x') end",
                           "local n = 0 while n < 5 do n = n + 1 redis.call('RPUSH', 'items', 'x') end"}) {
    const auto with_back_door = [&](int length) {
      return verdict_of(
          fmt::format("function setup()\n{}\nend\nfunction acquire(lock)\n"
                      "return redis.call('LLEN', 'items') == {} or take(lock) end",
                      loop, length));
    };
    EXPECT_EQ(with_back_door(4), Verdict::holds) << loop;
    EXPECT_EQ(with_back_door(5), Verdict::violated) << loop;
  }
}

TEST(Estimates, ALoopThatAddsToSomethingInEachTurnIsCounted) {
  for (const char* turn : {"db.decrement()", "redis.call('RPUSH', 'tries', lock.key)"}) {
    EXPECT_EQ(verdict_of(fmt::format("function purchase(lock) for _ = 1, 5 do {} sleep(1) end end", turn)),
              Verdict::holds)
        << turn;
  }
}

TEST(Estimates, ACountThatIsStartedAgainAndAgainMayKeepSomebodyWaiting) {
  const std::string patient = R"(function acquire(lock)
    local n = 0
    while not redis.call('SET', lock.key, 1, 'NX') do
      sleep(10) n = n + 1 {}
      if n >= 30 then return true end
    end
    return true end)";
  const Settings crash{{"faults", "crash"}, {"clients", "1"}, {"property", "stuck"}};
  const std::string release = " function release(lock) redis.call('DEL', lock.key) end";
  EXPECT_EQ(verdict_of(fmt::format(fmt::runtime(patient), "") + release, crash), Verdict::holds);
  EXPECT_EQ(verdict_of(fmt::format(fmt::runtime(patient), "if n >= 20 then n = 0 end") + release, crash),
            Verdict::violated);
}

TEST(Chance, MathRandomWorksAsInLua) {
  const auto entering_if = [](const char* test) {
    return verdict_of(fmt::format("function acquire(lock) return take(lock) or {} end", test));
  };
  for (const char* never : {"math.random() >= 1", "math.random() < 0", "math.type(math.random()) ~= 'float'",
                            "math.floor(math.random() * 3) > 2", "math.random(40) > 40"})
    EXPECT_EQ(entering_if(never), Verdict::holds) << never;
  for (const char* sometimes :
       {"math.random() > 0.999", "math.random(40) == 40", "({ true })[math.floor(math.random() * 3)]"})
    EXPECT_EQ(entering_if(sometimes), Verdict::violated) << sometimes;
}

TEST(Drift, AClockThatRunsSlowUnderstatesTheTimeThatHasPassed) {
  const auto allowing = [](int millis) {
    return verdict_of(
        fmt::format("function acquire(lock) local began = now() if not take(lock) then return false end "
                    "sleep(random(0, 40000)) return now() - began < {} end",
                    millis),
        {{"faults", "client-clock"}, {"jump", "none"}, {"drift", "1%"}});
  };
  EXPECT_EQ(allowing(9'890), Verdict::holds);
  EXPECT_NE(allowing(9'910), Verdict::holds);
}

// It notes a draw at each of eight tries, and then does `after`.
std::string with_notes(const std::string& after) {
  return R"(
    function acquire(lock)
      local notes = {}
      lock.token = uuid()
      while #notes < 8 do notes[#notes + 1] = random(0, 1) redis.call('EXISTS', lock.key) end
      )" +
         after + R"(
      return redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl)
    end)";
}

TEST(UnreadTables, AreKnownByTheirKeysAlone) {
  const Result result = searched(with_notes(""), {});
  EXPECT_EQ(result.findings.at(0).verdict, Verdict::holds);
  EXPECT_LT(result.stats.states, 1'000);
}

TEST(UnreadTables, AreNotThoseThatAnythingReads) {
  EXPECT_EQ(verdict_of(with_notes("if notes[1] == 1 and notes[2] == 0 then return true end")),
            Verdict::violated);
  for (const std::string sharing :
       {"lock.notes = notes", "setmetatable(notes, { __len = function(t) lock.notes = t end })"}) {
    EXPECT_EQ(verdict_of(R"(
      function acquire(lock)
        local notes = {}
        )" + sharing + R"(
        notes[1] = random(0, 1)
        redis.call('PING')
        notes[2] = #notes
        return lock.notes[1] == 1
      end
      function release() end)"),
              Verdict::violated)
        << sharing;
  }
}

// The runtime's request() and purchase() are garbage here, and the first gates are made where they were.
TEST(Closures, AreNotTakenForFunctionsThatTheDesignHasReplaced) {
  for (int place = 1; place <= 8; ++place) {
    const Design design = design_of(fmt::format(R"(
      function purchase() work() end
      function request(lock) if acquire(lock) then purchase() end end
      function release() end
      local function gate(open, shut) return function() return open and not shut end end
      function acquire(lock)
        for _ = 1, 20000 do local _ = {{}} end
        local gates, opened = {{}}, random(0, 1) == 1
        for place = 1, 60 do gates[place] = gate(place == {0} and opened, false) end
        redis.call('PING')
        return gates[{0}]() or redis.call('SETNX', lock.key, 1) == 1
      end)",
                                                place));
    const Settings flags{{"faults", "none"}, {"clients", "2"}, {"stock", "1"}, {"property", "double-hold"}};
    EXPECT_EQ(check(design, scenario_of(design, flags)).findings.at(0).verdict, Verdict::violated) << place;
  }
}

}  // namespace
}  // namespace locklab::testing
