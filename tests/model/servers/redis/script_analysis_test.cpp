#include "model/servers/redis/scripts/script_analysis.hpp"

#include <gtest/gtest.h>

namespace locklab {
namespace {

TEST(ScriptAnalysis, CopyingAndEqualityAreHarmless) {
  const ScriptAnalysis analysis =
      analyse("-- a < b\nif redis.call('GET', KEYS[1] .. ':a-b') == ARGV[1] then return -1 end --[[ + ]]");
  EXPECT_FALSE(analysis.computes);
  EXPECT_FALSE(analysis.looks_in_text);
}

TEST(ScriptAnalysis, ArithmeticAndOrderCompute) {
  for (const char* script :
       {"return ARGV[1] + 1", "return ARGV[1] - 1", "return -ARGV[1]", "return ARGV[1] < ARGV[2]",
        "return tonumber(ARGV[1])", "for i = 1, ARGV[1] do end", "return ARGV[1]:sub(2)"})
    EXPECT_TRUE(analyse(script).computes) << script;
}

TEST(ScriptAnalysis, OnlyNumbersMayBeOrdered) {
  for (const char* script : {"return ARGV[1] < ARGV[2]", "return string.byte(ARGV[1])", "table.sort(ARGV)"})
    EXPECT_TRUE(analyse(script).looks_in_text) << script;
  for (const char* script :
       {"return n > 0", "return tonumber(redis.call('GET', a)) <= n", "return n < #ARGV"})
    EXPECT_FALSE(analyse(script).looks_in_text) << script;
}

TEST(ScriptAnalysis, WhatIsNotOnTheListLooksInside) {
  for (const char* script :
       {"return #ARGV[1]", "local t = ARGV[1] return #t", "local t = {} t = ARGV[1] return #t",
        "return a .. b", "return cjson.encode(ARGV)", "return string.format('%5s', a)",
        "for k in pairs(t) do end", "return f(a)", "local tostring = a.upper return tostring(a)",
        "return a < 1 .. ':'", "return a.rep 'x'"})
    EXPECT_TRUE(analyse(script).looks_in_text) << script;
  for (const char* script :
       {"local t = redis.call('HKEYS', KEYS[1]) return #t", "return string.format('%s:%d', a, 1)",
        "local function f(a) return a end return f(1)", "for _, v in ipairs(ARGV) do end"})
    EXPECT_FALSE(analyse(script).looks_in_text) << script;
}

TEST(ScriptAnalysis, TimeLeftMayBeReturnedOrTestedForItsSign) {
  for (const char* script :
       {"return redis.call('pttl', KEYS[1]);", "if redis.call('PTTL', KEYS[1]) == -1 then end",
        "local t = redis.call('PTTL', KEYS[1]) if t > 0 then return t end"})
    EXPECT_FALSE(analyse(script).reads_time_left) << script;
  for (const char* script :
       {"return redis.call('PTTL', KEYS[1]) + 1", "return {redis.call('PTTL', KEYS[1])}",
        "if redis.call('PTTL', KEYS[1]) < 5 then end", "return redis.call(ARGV[1], KEYS[1])",
        "if redis.call('PTTL', KEYS[1]) > 0 + n then end",
        "local t = redis.call('PTTL', KEYS[1]) - 5 return t",
        "local t = redis.call('PTTL', KEYS[1]) return redis.call('PEXPIRE', KEYS[2], t)",
        "local function f() return redis.call('PTTL', KEYS[1]) end return f() < 5"})
    EXPECT_TRUE(analyse(script).reads_time_left) << script;
}

}  // namespace
}  // namespace locklab
