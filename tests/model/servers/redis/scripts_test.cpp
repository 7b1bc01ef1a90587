// The expected replies are those of Redis 7.0.
#include "tests/model/servers/redis/fixture.hpp"

namespace locklab {
namespace {

using namespace std::chrono_literals;

class Eval : public RedisTest {
 protected:
  // Each reply begins with `start`, and holds the text that its case gives.
  void expect_failures(std::string_view start, std::initializer_list<Case> cases) {
    for (const Case& each : cases) {
      const std::string reply = eval(each.input);
      EXPECT_TRUE(reply.starts_with(start) && reply.find(each.reply) != std::string::npos)
          << each.input << " gave " << reply;
    }
  }
  void expect_errors(std::initializer_list<Case> cases) { expect_failures("-ERR ", cases); }
  void expect_mistakes(std::initializer_list<Case> cases) { expect_failures("!", cases); }
};

TEST_F(Eval, CompareAndDeleteRemovesOnlyItsOwnToken) {
  constexpr std::string_view kUnlock =
      "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0";
  run("SET k other");
  EXPECT_EQ(eval(kUnlock), "0");
  EXPECT_FALSE(last->wrote);
  run("SET k a");
  EXPECT_EQ(eval(kUnlock), "1");
  EXPECT_TRUE(last->wrote);
  EXPECT_EQ(keys, Keyspace{});
}

TEST_F(Eval, KeyCountSplitsTheArguments) {
  expect_commands({{"EVAL return{KEYS,ARGV} 2 x y z", R"([["x", "y"], ["z"]])"},
                   {"EVAL return{KEYS,ARGV} 0", "[[], []]"},
                   {"EVAL return 1", "-ERR Number of keys can't be greater than number of args"},
                   {"EVAL return -1", "-ERR Number of keys can't be negative"},
                   {"EVAL return k", "-ERR value is not an integer or out of range"}});
}

TEST_F(Eval, LuaValuesBecomeReplies) {
  expect_scripts({{"return _VERSION", "\"Lua 5.1\""},
                  {"", "nil"},
                  {"return {-3.99, true, false, {}, nil, 5}", "[-3, 1, nil, []]"},
                  {"return 0/0", "-9223372036854775808"},
                  {R"(return {ok = 'a\nb'})", "+a b"},
                  {R"(return {err = 'BAD thing\r\n'})", "-BAD thing"},
                  {"return redis.status_reply('fine')", "+fine"},
                  {"return redis.error_reply('oops')", "-ERR oops"},
                  {"return redis.error_reply('-MY oops')", "-MY oops"}});
}

TEST_F(Eval, RepliesBecomeLuaValues) {
  expect_scripts({{"return redis.call('GET', 'k') == false", "1"},
                  {"return redis.call('SET', 'k', 0.1).ok", "\"OK\""},
                  {"return redis.call('GET', 'k')", "\"0.10000000000000001\""},
                  {"return type(redis.call('PEXPIRE', 'k', 1e15))", "\"number\""},
                  {"return redis.pcall('INCR', 'k').err", "\"ERR value is not an integer or out of range\""},
                  {"return {pcall(redis.call, 'INCR', 'k')}",
                   "[nil, \"ERR value is not an integer or out of range\"]"}});
}

TEST_F(Eval, ErrorsGiveTheirLine) {
  EXPECT_EQ(eval("return _G[{}]"),
            "-ERR user_script:1: Second argument to luaProtectedTableError must be a string or number "
            "script: f5e46ffa995d057195858d2ec284417949577337, on @user_script:1.");
  expect_errors({{"return 1 +\n+ 2", "Error compiling script (new function): user_script:2:"},
                 {"local x = 1\nreturn x + {}", "user_script:2: attempt to perform arithmetic"},
                 {"\n\nreturn redis.call('GET')", ", on @user_script:3."},
                 {"redis.call('GET', nil)", "arguments must be strings or integers"},
                 {"redis.call()", "at least one argument"},
                 {"redis.call('MULTI')", "not allowed from script"},
                 {"redis.call('EVAL', '', 0)", "not allowed from script"},
                 {"error()", "ERR nil script"},
                 {"error({})", "unknown error"}});
}

TEST_F(Eval, WritesBeforeAnErrorStay) {
  expect_errors({{"redis.call('SET', 'k', 'v') error('late')", "late"}});
  EXPECT_EQ(run("GET k"), "\"v\"");
}

TEST_F(Eval, GlobalsAreReadOnlyAndReachNothingOutside) {
  expect_errors({{"x = 1", "readonly table"},
                 {"redis.call = nil", "readonly table"},
                 {"_G.string.x = 1", "readonly table"},
                 {"return io", "nonexistent global variable 'io'"},
                 {"return os", "nonexistent global"},
                 {"return require", "nonexistent global"},
                 {"return dofile", "nonexistent global"},
                 {"return loadfile", "nonexistent global"},
                 {"return debug", "nonexistent global"}});
}

TEST_F(Eval, EachRunHasFreshArgumentsAndFreshBounds) {
  constexpr std::string_view kCostly = "for i = 1, 60000 do end table.insert(KEYS, 'more') return #KEYS";
  for (int round = 0; round < 3; ++round) EXPECT_EQ(eval(kCostly), "2");
}

TEST_F(Eval, ManyDifferentScriptsEachGiveTheirOwnResult) {
  for (int round = 0; round < 200; ++round) {
    const std::string number = std::to_string(round % 150);
    ASSERT_EQ(eval("return " + number), number);
  }
}

TEST_F(Eval, WhatTheModelLacksIsAMistakeThatPcallCannotHide) {
  expect_mistakes({{"\npcall(function() return math.random() end)", "line 2 of an EVAL script"},
                   {"return cmsgpack.pack(1)", "does not model cmsgpack"},
                   {"cjson.encode_keep_buffer(true)", "does not model cjson.encode_keep_buffer"},
                   {"return _G['cj' .. 'son']", "write the name cjson out"},
                   {"return cjson.encode({redis})", "raw access"},
                   {"return tostring(cjson.null)", "address"},
                   {"return loadstring('')", "does not model loadstring"},
                   {"return string.dump", "does not model string.dump"},
                   {"redis.pcall('XADD', 'k', 'f', 1)", "does not model the Redis command XADD"},
                   {"return tostring({})", "address"},
                   {"for _ in pairs({[{}] = 1}) do end", "order of keys"},
                   {"rawset(_G, 'x', 1)", "raw access"},
                   {"table.insert(redis, 1)", "raw access"},
                   {"for _ in pairs(redis) do end", "raw access"},
                   {"getmetatable('').x = 1", "raw access"},
                   {"return {map = {}}", "RESP3"},
                   {"#!lua\nreturn 1", "#! line"},
                   {"\x1bLua", "bytecode"}});
}

TEST_F(Eval, EndlessWorkIsStopped) {
  expect_mistakes({{"while true do pcall(function() while true do end end) end", "100000 instructions"},
                   {"xpcall(error, function() while true do end end)", "instructions"},
                   {"while not redis.call('GET', 'k') do end", "wait in the client"},
                   {"local s = 'x' while true do pcall(function() s = s .. s end) end", "2048 KiB"},
                   {"string.rep('', 2^31 - 1)", "steps"},
                   {"table.insert({}, -2^30, 1)", "steps"},
                   {"string.find(('a'):rep(99), ('a*'):rep(20) .. 'b')", "steps"},
                   {"string.find('a', ('a?'):rep(100000))", "at most 256 bytes"},
                   {"local t = {} t[1] = t return t", "nested 32 deep"},
                   {"local t = {} for i = 1, 30 do t = {t, t} end return t", "at most 2000 values"},
                   {"local t = {} for i = 1, 30 do t = {t, t} end cjson.encode(t)", "encode less"},
                   {"local t = {} t[1] = t cjson.encode(t)", "encode less"},
                   {"local s = ('x'):rep(100000) while true do redis.sha1hex(s) end", "steps"},
                   {"return ('x'):rep(70000)", "return less"}});
  expect_errors(
      {{"return setmetatable({}, {__index = function(t, k) return t[k + 1] end})[1]", "stack overflow"}});
}

TEST_F(Eval, EverydayLibraryCallsAreWithinTheBounds) {
  expect_scripts(
      {{"return {('123e4567-e89b-12d3-a456-426614174000:17:2'):match('^([0-9a-f%-]+):(%d+):(.*)$')}",
        R"(["123e4567-e89b-12d3-a456-426614174000", "17", "2"])"},
       {"local t = {} for i = 1, 1000 do table.insert(t, 1, i) end table.sort(t) return t[1]", "1"},
       {"redis.replicate_commands() redis.log(redis.LOG_NOTICE, 'hello') return tostring(1.5)", "\"1.5\""}});
}

TEST_F(Eval, JsonBitsAndDigestsAreThere) {
  expect_scripts({{"return cjson.encode({owner = ARGV[1]})", R"("{"owner":"a"}")"},
                  {"local t = cjson.decode('[7, null]') return {t[1], t[2] == cjson.null}", "[7, 1]"},
                  {"return bit.band(6, 3)", "2"},
                  {"return redis.sha1hex('')", "\"da39a3ee5e6b4b0d3255bfef95601890afd80709\""}});
  EXPECT_FALSE(last->spelled_token);
  eval("return redis.sha1hex('A01-uuid')");
  EXPECT_TRUE(last->spelled_token);
  expect_errors({{"cjson.decode('{')", "Expected object key"}, {"cjson.null = 1", "readonly table"}});
}

// LeakSanitizer judges this one too.
TEST_F(Eval, JsonThatRunsOutOfMemoryLeavesNothingBehind) {
  constexpr std::string_view kEncode =
      "local s, t = ('x'):rep(200000), {} for i = 1, 20 do t[i] = cjson.encode({s, i}) end";
  for (int round = 0; round < 3; ++round) {
    expect_mistakes({{"cjson.decode('[' .. ('[],'):rep(60000) .. '1]')", "2048 KiB"}, {kEncode, "2048 KiB"}});
  }
}

TEST_F(Eval, ScriptIsNamedOnlyWhileItIsLoaded) {
  const std::string sha = sha1_hex("return(1)");
  EXPECT_TRUE(send({"EVALSHA", sha, "0"}).starts_with("-NOSCRIPT"));
  EXPECT_TRUE(last->named_script);
  expect_commands({{"EVAL return(2) 0", "2"}, {"EVAL return(1) 0", "1"}, {"EVAL return(2) 0", "2"}});
  EXPECT_FALSE(last->named_script);
  EXPECT_TRUE(run("SCRIPT LOAD return(").starts_with("-ERR Error compiling"));
  EXPECT_EQ(memory.scripts, (Words{"return(1)", "return(2)"}));
  EXPECT_EQ(send({"EVALSHA", sha, "0"}), "1");
  run("SCRIPT FLUSH");
  EXPECT_EQ(send({"SCRIPT", "EXISTS", sha}), "[0]");
  EXPECT_TRUE(last->named_script);
}

TEST_F(Eval, ExceptionFromTheTimelinePassesPcallAndLeavesTheScriptUsable) {
  constexpr std::string_view kRead = "return select(2, pcall(redis.pcall, 'GET', KEYS[1]))";
  run("SET k v PX 10");
  time.interrupts = true;
  for (int round = 0; round < 300; ++round) ASSERT_THROW(eval(kRead), WatchedTimeline::Interrupted);
  time.interrupts = false;
  EXPECT_EQ(eval(kRead), "\"v\"");
  time.elapsed = 11ms;
  EXPECT_EQ(eval(kRead), "nil");
}

}  // namespace
}  // namespace locklab
