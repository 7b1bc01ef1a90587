// An exhaustive search hands a design stand-ins for times, wide draws and tokens. Whatever the design does
// with one, it must see what it would see in a real run, or get no proof.
#include <gtest/gtest.h>

#include "sim/check/check.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

// A sound lock, but for a loser who enters all the same if `body` gives a true value. There `mine` and
// `theirs` are tokens, `time` is a reading, `stored` is its text, and `draw` is a wide draw.
Result with_back_door(const std::string& body, const char* property) {
  const bool timed = body.find("time") != std::string::npos || body.find("stored") != std::string::npos;
  const Design design = token_lock_with(std::string(R"(
    local function eval(script, ...) return redis.call('EVAL', script, 0, ...) == 1 end
    function acquire(lock)
      if take(lock) then return true end
      local mine, theirs = lock.token, redis.call('GET', lock.key)
      if not theirs then return false end
      local draw = random(1, 1000) )") + (timed ? "local time = now() local stored = tostring(time) " : "") +
                                        body + " end");
  const Settings flags{{"faults", "none"}, {"clients", "2"}, {"attempts", "1"},
                       {"latency", "0ms"}, {"stock", "1"},   {"property", property}};
  return check(design, scenario_of(design, flags), {.jobs = 1, .random_fallback = false});
}

Finding finding_with(const std::string& body) { return with_back_door(body, "double-hold").findings.at(0); }

// In some real run each of these is true.
void expect_no_proof(std::initializer_list<const char*> bodies) {
  for (const std::string body : bodies) EXPECT_NE(finding_with(body).verdict, Verdict::holds) << body;
}

void expect_violation(std::initializer_list<const char*> bodies) {
  for (const std::string body : bodies) EXPECT_EQ(finding_with(body).verdict, Verdict::violated) << body;
}

// Each of these is always true. With real tokens the clients would be told apart, and the search would be
// larger.
void expect_exact(std::initializer_list<const char*> facts) {
  for (const std::string fact : facts) {
    const Result denied = with_back_door("return not (" + fact + ")", "double-hold");
    EXPECT_EQ(denied.findings.at(0).verdict, Verdict::holds) << fact;
    const Result unreduced = with_back_door("mine:byte() return not (" + fact + ")", "double-hold");
    EXPECT_LT(denied.stats.states, unreduced.stats.states) << fact;
  }
}

TEST(SymbolicValues, ADesignThatLooksInsideATokenGetsRealOnes) {
  expect_violation({
      "return theirs:find('01', 1, true)",
      "return theirs:match('^.01') and mine:match('^.01')",
      "return theirs:match('^[B-C]') and mine:match('^%u0[1]')",
      "return theirs:sub(2, 3) == mine:sub(2, 3)",
      "return theirs:sub(-7) == mine:sub(-7)",
      "return theirs:match('%d+') == mine:match('%d+')",
      "return theirs:gsub('%u', '') == mine:gsub('%u', '')",
      "return theirs:gmatch('%d+')() == '01'",
      "return theirs:byte(3) == 49",
      "return utf8.codepoint(theirs, 3) == 49",
      "return theirs:upper() == 'B01-UUID'",
      "return theirs:reverse() == 'diuu-10B'",
      "return string.format('%.3s', theirs) == 'B01'",
      "return string.unpack('c3', theirs) == 'B01'",
      "return select(2, pcall(string.sub, theirs, 1, 3)) == 'B01'",
      "return theirs > 'B01' and theirs < 'B02'",
      "return math.max(theirs, 'B01') == theirs",
  });
}

TEST(SymbolicValues, ATextThatIsSpeltLikeATokenIsComparedWithRealOnes) {
  expect_violation({
      "return theirs == 'B01-uuid'",
      "return ({ ['B01-uuid'] = true })[theirs]",
      "local head = 'B01' return theirs == head .. '-uuid'",
      "return theirs == string.format('B%02d-uuid', 1)",
      "return theirs == table.concat({ 'B01', 'uuid' }, '-')",
      "return theirs == ('diuu-10B'):reverse()",
      "return theirs == ('B01+uuid'):gsub('%+', '-')",
  });
}

TEST(SymbolicValues, ARealTokenMayBeLongerThanItsStandIn) {
  const std::string long_token = "for _ = 1, 100 do mine = uuid() end ";
  for (const char* test : {"#mine > 8", "mine:len() == 9", "(mine .. ':'):find(':', 1, true) == 10",
                           "not mine:match('^%u%d%d%-')", "mine:match('^%u%d+%d+%d+')", "mine:sub(9) ~= ''",
                           "eval('return #ARGV[1] > 8', mine)", "utf8.len(mine) == 9"})
    EXPECT_EQ(finding_with(long_token + "return " + test).verdict, Verdict::violated) << test;
}

TEST(SymbolicValues, TheDigitsOfATimeGiveNoProof) {
  expect_no_proof({
      "return stored:match('^1%d+$')",
      "return stored:find('18', 1, true)",
      "return stored:sub(1, 2) == '18'",
      "return stored < '2'",
      "return stored == '1800000000000'",
      "return stored == tostring(1800000000000)",
      "local head = 18 return stored == head .. '00000000000'",
      "return 1 .. stored == '118' .. ('0'):rep(11)",
      "return tonumber(stored, 16) < 0x2000000000000",
      "return string.format('%x', stored):sub(1, 1) == '1'",
      "return string.pack('>i8', stored):byte(3) == 1",
      "return #tostring(time - 1000000000000) == 12",
      R"(redis.call('SET', 'n', 900000000000) redis.call('INCRBY', 'n', 900000000000)
         return redis.call('GET', 'n') == stored)",
  });
}

TEST(SymbolicValues, AnOpenNumberIsNoTable) {
  expect_no_proof({
      "return not pcall(function() return time.plus end)",
      "return not pcall(function() time.x = 1 end)",
      "return not pcall(function() return #draw end)",
      "return not pcall(pairs, draw)",
      "return not pcall(next, time)",
      "return not pcall(rawlen, draw)",
      "return not pcall(table.unpack, draw, 1, 1) or not pcall(table.insert, draw, 1)",
      "return not pcall(tonumber, draw, 10)",
      "return getmetatable(time) == nil",
      "return pcall(utf8.char, draw)",
      "return pcall(select, draw, 1)",
      "return pcall(table.unpack, {}, draw, 0)",
      "return pcall(string.len, draw)",
      "return time + setmetatable({}, { __add = function() return true end })",
      "return setmetatable({}, { __eq = function() return true end }) ~= time",
  });
}

TEST(SymbolicValues, SumsOverflowAndAreRoundedAsRealOnesAre) {
  expect_no_proof({
      "return time + math.maxinteger < 0",
      "return draw + math.maxinteger < draw",
      "return (time + 0.1) - time ~= 0.1",
      "return time + 1e-9 == time",
      "return time + 2^60 == time + 2^60 + 1",
      "local never = time + math.huge return never == never + 1",
  });
}

TEST(SymbolicValues, AnArgumentOfLogIsMadeAText) {
  expect_violation(
      {"local seen log(setmetatable({}, { __tostring = function() seen = true return '' end })) return "
       "seen"});
}

TEST(SymbolicValues, AScriptThatIsNotKnownToBeExactGetsRealValues) {
  expect_violation({
      R"(return eval("return string.format('%.3s', ARGV[1]) == 'B01'", theirs))",
      R"(return eval("return string['su' .. 'b'](ARGV[1], 1, 3) == 'B01'", theirs))",
      R"(return eval("local type = ARGV[1][ARGV[2]] return type(ARGV[1], 1, 3) == 'B01'", theirs, 'sub'))",
      R"(return eval("return select(2, pcall(_G.string[ARGV[2]], ARGV[1], 1, 3)) == 'B01'", theirs, 'sub'))",
      R"(return eval("return ARGV[1] == 'B01' .. '-uuid'", theirs))",
      R"(return eval("return ARGV[1] == 'B0\\49-uuid'", theirs))",
      R"(return eval("return ARGV[1] > 'B0' .. 1 and 'B0' .. 2 > ARGV[1]", theirs))",
  });
  expect_no_proof({
      R"(return eval("return ARGV[1] == '18000' .. '00000000'", stored))",
      R"(return eval("return ARGV[1][ARGV[2]](ARGV[1]) == 49", stored, 'byte'))",
      R"(return redis.call('EVAL', "redis.call('SET', 'k', 1, 'PX', 50) local t = redis.call(ARGV[1], 'k') )"
      R"(if t == 50 then return 1 end return redis.call('PTTL', 'none');", 0, 'PTTL') == 1)",
      "redis.call('ZADD', mine, 1, stored, 1, '2') return redis.call('ZRANK', mine, stored) == 0",
  });
}

// Its texts are the same in each branch, so a memory of its runs would hide all branches but one.
TEST(SymbolicValues, AScriptThatComparesOpenNumbersGoesEveryWay) {
  expect_violation({
      "return eval('return tonumber(ARGV[1]) > 900 and 1 or 0', draw)",
      "return eval('return tonumber(ARGV[1]) < 100 and 1 or 0', draw)",
      "sleep(draw) return eval('return ARGV[1] - ARGV[2] > 900 and 1 or 0', now(), time)",
      "sleep(draw) return eval('return ARGV[1] - ARGV[2] < 100 and 1 or 0', now(), time)",
  });
}

TEST(SymbolicValues, CommonUsesOfTokensKeepTheirReduction) {
  expect_exact({
      "mine .. ':' .. thread_id() ~= theirs .. ':1'",
      "(mine .. ':7'):match('^(.*):(%d+)$') == mine",
      "select(2, ('x:' .. theirs):match('([^:]+):(.+)')) == theirs",
      "(function(v) return v:sub(1, v:find(':', 1, true) - 1) end)(theirs .. ':7') == theirs",
      "(function(v) return v:sub(v:find(':') + 1) end)(theirs .. ':7') == '7'",
      "(mine .. ':7'):sub(#mine + 2) == '7' and #theirs > 0 and #theirs ~= 0",
      "('/a/' .. mine .. '-0000000003'):sub(-10) == '0000000003'",
      "not theirs:find(mine, 1, true) and (mine .. ':1'):find(mine, 1, true) == 1",
      "(mine .. ',' .. theirs):gmatch('[^,]+')() == mine and (mine .. ':7'):gsub(':.*$', '') == mine",
      "table.concat({ mine, 7 }, ':') == string.format('%s:%d', mine, 7)",
      "tonumber(mine) == nil and type(mine) == 'string' and next({ [mine] = 1 }) == mine",
      "'a:' .. mine < 'b:' .. theirs",
      R"(eval("local all = {} for i = 1, #ARGV do table.insert(all, 'x:' .. ARGV[i]) end return #all == 1", mine))",
  });
}

TEST(SymbolicValues, CommonUsesOfTimesKeepTheirProof) {
  expect_exact({
      "tonumber(stored) < time + 1 and tonumber(stored, 10) == time and stored + 1 > time",
      "tonumber(string.format('%s:%d', mine, time + 5):match('^.*:(%d+)$')) - time == 5",
      "tonumber(select(2, (mine .. ':' .. time):match('([^:]+):(.+)'))) == time",
      "(function(v) return v:sub(v:find(':', 1, true) + 1) end)(mine .. ':' .. time) == stored",
      "table.concat({ time, mine }, '|'):sub(1, 13) == stored and #stored == 13",
      "time .. thread_id() == stored .. '1'",
      "math.min(time, time + 1) == time and math.max(0, draw) == draw and math.abs(-draw) == draw",
      "math.floor(time + 0.3) == time and math.ceil(time + 0.5) == time + 1 and math.type(time) == 'integer'",
      "1002.05 - draw > 2 and draw < 1000.000001 and time < math.huge and time + math.huge > time",
      "not pcall(function() return time + nil end) and not pcall(function() return time < nil end)",
  });
}

}  // namespace
}  // namespace locklab::testing
