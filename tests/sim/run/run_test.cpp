// The Lua API and the rules of the world, seen through whole runs.
#include "sim/run/run.hpp"

#include <gmock/gmock.h>

#include "model/world/pack.hpp"
#include "sim/random/random_run.hpp"
#include "sim/run/follow.hpp"
#include "sim/run/record.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

Trace run_alone(const std::string& body, const Settings& flags = {}) {
  const Design design = token_lock_with("function request(lock) " + body + " end");
  return record_run(design, scenario_of(design, flags), nullptr,
                    [](locklab::Run& run) {
                      run.take({Move::arrive}, {});
                      wind_down(run);
                    })
      .trace;
}

// What one request logs, and then the error that ends it, if any.
std::vector<std::string> logged(const std::string& body, const Settings& flags = {}) {
  std::vector<std::string> lines;
  for (const Event& event : run_alone(body, flags).events) {
    if (const auto* log = std::get_if<event::Logged>(&event.what)) lines.push_back(log->text);
    const auto* ended = std::get_if<event::Ended>(&event.what);
    if (ended != nullptr && !ended->error.empty()) lines.push_back("ended: " + ended->error);
  }
  return lines;
}

std::string mistake_in(const std::string& body) {
  try {
    run_alone(body);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no mistake";
}

TEST(LuaApi, RepliesAreNilTextAndNumbers) {
  EXPECT_THAT(logged("log(redis.call('get', 'k'), redis.call('SET', 'k', 6 / 2), redis.call('INCR', 'k'))"),
              ElementsAre("nil OK 4"));
}

TEST(LuaApi, TryGivesTheErrorThatCallRaises) {
  EXPECT_THAT(logged("redis.call('SET', 'k', 'x') log(redis.try('INCR', 'k'))"),
              ElementsAre(StartsWith("nil ERR")));
  EXPECT_THAT(mistake_in("redis.call('SET', 'k', 'x')\nredis.call('INCR', 'k')"),
              StartsWith("mine.lua:3: ERR"));
}

TEST(LuaApi, NodesAreIndependent) {
  EXPECT_THAT(
      logged("redis.call('SET', 'k', 1) log(#nodes, nodes[1].call('GET', 'k'), nodes[2].call('GET', 'k'))",
             {{"nodes", "2"}}),
      ElementsAre("2 1 nil"));
}

TEST(LuaApi, ClocksFollowSleeps) {
  EXPECT_THAT(logged("local t, s = now(), stopwatch() sleep(1500) log(now() - t, s())"),
              ElementsAre("1500 1500"));
}

TEST(LuaApi, ParallelWaitsForAllAndGivesTheirResults) {
  EXPECT_THAT(logged("log(parallel(function() sleep(5) return thread_id() end, function() return 'b' end))"),
              ElementsAre("2 b"));
}

TEST(LuaApi, AMutexMakesOtherThreadsWait) {
  EXPECT_THAT(logged(R"(local m = mutex()
                        local function visit() m:lock() log('in') sleep(5) log('out') m:unlock() end
                        parallel(visit, visit))"),
              ElementsAre("in", "out", "in", "out"));
}

TEST(LuaApi, TheShopRefusesAStaleFence) {
  EXPECT_THAT(logged("db.stock(2) db.sell(0, 1)"),
              ElementsAre("ended: fence 1 is stale: the shop has seen 2"));
  EXPECT_THAT(logged("log(db.decrement_if_positive(), db.decrement_if_positive(), db.orders(), db.stock())"),
              ElementsAre("true false 1 0"));
}

TEST(LuaApi, ATransactionSeesItsOwnWritesAndCanBeRolledBack) {
  EXPECT_THAT(logged("db.begin() db.decrement() log(db.stock(), db.orders()) db.rollback() log(db.stock(), "
                     "db.orders())"),
              ElementsAre("0 1", "1 0"));
  EXPECT_THAT(mistake_in("db.begin() db.begin()"), HasSubstr("open already"));
}

TEST(LuaApi, OthersReadWhatIsCommittedAndWaitToWrite) {
  EXPECT_THAT(logged(R"(parallel(function() db.begin() db.decrement() sleep(10) log('commit') db.commit() end,
                                 function() sleep(5) log(db.stock()) log(db.decrement_if_positive()) end))"),
              ElementsAre("1", "commit", "false"));
}

TEST(LuaApi, AThreadThatEndsInsideATransactionRollsItBack) {
  EXPECT_THAT(
      logged("parallel(function() db.begin() db.insert_lock('k', 'a') end) log(db.insert_lock('k', 'b'))"),
      ElementsAre("true"));
}

TEST(LuaApi, ALockRowHasOneOwner) {
  EXPECT_THAT(logged("log(db.insert_lock('k', 'a'), db.insert_lock('k', 'b'), db.delete_lock('k', 'b'), "
                     "db.delete_lock('k', 'a'), db.insert_lock('k', 'b'))"),
              ElementsAre("true false false true true"));
}

TEST(LuaApi, ASubscriptionHearsWhatIsPublishedWhileItLasts) {
  EXPECT_THAT(logged(R"(redis.call('PUBLISH', 'c', 'early')
                        local next, close = redis.subscribe('c')
                        local waited = stopwatch()
                        spawn(function() sleep(70) redis.call('PUBLISH', 'c', 'late') end)
                        log(next(50), waited()) log(next(), waited())
                        close() log(redis.call('PUBLISH', 'c', 'none')))"),
              ElementsAre("nil 50", "late 70", "0"));
}

TEST(LuaApi, BlockedPopsAreServedInOrderOrTimeOut) {
  EXPECT_THAT(logged(R"(local function pop(at, name)
                          return function() sleep(at) log(name, (redis.call('BLPOP', 'q', 1) or {})[2]) end
                        end
                        parallel(pop(2, 'second'), pop(1, 'first'), function() sleep(3) redis.call('RPUSH', 'q', 'x') end))"),
              ElementsAre("first x", "second nil"));
}

TEST(LuaApi, ZnodesAreNumberedListedAndWatched) {
  EXPECT_THAT(logged(R"(local first = zk.create('/a/n-', {ephemeral = true, sequential = true})
                        log(first, zk.create('/a/b', {data = 'x'}), zk.create('/a/b'), zk.get('/a/b'), zk.delete('/a'))
                        log(table.concat(zk.children('/a'), ' '))
                        local exists, changed = zk.watch(first)
                        spawn(function() sleep(9) zk.delete(first) end)
                        log(exists, changed(5), changed(), zk.exists(first)))"),
              ElementsAre("/a/n-0000000000 /a/b nil x false", "n-0000000000 b", "true false true false"));
  EXPECT_THAT(mistake_in("zk.create('a')"), HasSubstr("no path"));
  EXPECT_THAT(mistake_in("zk.create('/a', {ephemral = true})"), HasSubstr("no option ephemral"));
}

TEST(LuaApi, SetupRunsBeforeAnyClient) {
  EXPECT_THAT(
      logged("log(redis.call('GET', 'k'), seen) end function setup() seen = 1 redis.call('SET', 'k', 5)"),
      ElementsAre("5 nil"));
}

TEST(LuaApi, NothingDependsOnHashOrderOrAddresses) {
  EXPECT_THAT(logged("local s = '' for k in pairs({z = 1, a = 1, [2] = 1, m = 1}) do s = s .. k end log(s)"),
              ElementsAre("2amz"));
  EXPECT_THAT(logged("log({}, print, ('%s'):format({}), #{1, nil, 3})"),
              ElementsAre("table function table 1"));
  EXPECT_THAT(logged("local t = {5, 3, 9, 1, 7} table.sort(t) log(table.concat(t))"), ElementsAre("13579"));
}

TEST(LuaApi, NothingOutsideTheProcessCanBeReached) {
  EXPECT_THAT(logged("log(io, os, require, load, dofile, debug, string.dump, collectgarbage)"),
              ElementsAre("nil nil nil nil nil nil nil nil"));
}

TEST(LuaApi, TheDesignsOwnErrorOnlyEndsItsRequest) {
  EXPECT_THAT(logged("error('sold out')"), ElementsAre("ended: line 2: sold out"));
  EXPECT_THAT(logged("log((pcall(function() return nil + 1 end)))"), ElementsAre("false"));
}

TEST(LuaApi, AMistakeKeepsItsLineThroughARethrow) {
  EXPECT_THAT(mistake_in("local ok, err = pcall(function()\nreturn lock.a.b end)\nerror(err, 0)"),
              StartsWith("mine.lua:3: attempt to index a nil value (field 'a')"));
  EXPECT_THAT(mistake_in("\nreturn redis.call('SET', lock.key, lock.tokn)"),
              StartsWith("mine.lua:3: lock.tokn is never given a value"));
  EXPECT_THAT(mistake_in("\nredis.call('FLY')"), StartsWith("mine.lua:3:"));
  EXPECT_THAT(mistake_in("\nif a != b then end"), StartsWith("mine.lua:3:"));
}

TEST(LuaApi, NoLoopOrAllocationEscapesTheLimits) {
  EXPECT_THAT(mistake_in("while true do pcall(function() while true do end end) end"),
              HasSubstr("endless loop"));
  EXPECT_THAT(mistake_in("while now() > 0 do end"), HasSubstr("endless loop"));
  EXPECT_THAT(mistake_in("pcall(string.rep, 'x', 1 << 30)"), HasSubstr("MiB"));
  EXPECT_THAT(mistake_in("while true do spawn(work) end"), HasSubstr("threads at once"));
}

TEST(LuaApi, NorDoesWorkInsideTheLibrary) {
  const std::string big = "local s, t = ('a'):rep(1 << 20), {} for i = 1, 100000 do t[i] = i end ";
  for (const char* loop :
       {"s = s:upper()", "local _ = s .. 'x'", "s:find('b', 1, true)", "utf8.len(s)",
        "table.insert(t, 1, table.remove(t, 1))", "table.unpack(t)", "table.move(t, 1, #t, 1)"})
    EXPECT_THAT(mistake_in(big + "while true do " + loop + " end"), HasSubstr("MiB")) << loop;
  EXPECT_THAT(mistake_in("string.rep('', 1 << 60)"), HasSubstr("huge string"));
  EXPECT_THAT(mistake_in("table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 1)"),
              HasSubstr("huge string or table"));
  for (const std::string function : {"find", "match", "gmatch", "gsub"}) {
    EXPECT_THAT(mistake_in("pcall(string." + function + ", ('a'):rep(40), ('a*'):rep(40) .. 'b', nil)"),
                StartsWith("mine.lua:2: this pattern could take"));
  }
  EXPECT_THAT(
      logged("log((('x'):rep(90) .. ':1:2:3-4,y,z'):match('^%w+:%d+:%d+:(%d+)%-(%d+),([^,]*),(.*)$'))"),
      ElementsAre("3 4 y z"));
}

TEST(LuaApi, WhatIsWithheldIsExplained) {
  EXPECT_THAT(mistake_in("os.time()"), HasSubstr("(global 'os'): a design has no files"));
  EXPECT_THAT(mistake_in("require('redis')"), HasSubstr("a design has no files"));
}

TEST(LuaApi, AnAcquireThatReturnsZeroIsAMistakeAtItsLine) {
  for (const std::string result : {"0", "redis.call('EXISTS', 'k')", "redis.try('EXISTS', 'k')"}) {
    EXPECT_THAT(mistake_in("function acquire() sleep(1)\nreturn " + result + "\nend pcall(acquire, lock)"),
                StartsWith("mine.lua:3: acquire returned 0"));
  }
}

TEST(LuaApi, ASlipInAScriptIsNamedToo) {
  EXPECT_THAT(mistake_in("redis.call('EVAL', 'local a\\nif a != 1 then end', 0)"),
              HasSubstr("In line 2 of the script, != is not Lua"));
}

// Gives a step's draws round and round, so that it can be taken twice.
struct RepeatingTimeline : KnownTimeline {
  std::int64_t draw(std::int64_t /*low*/, std::int64_t /*high*/) override {
    return step->draws.at(drawn++ % step->draws.size());
  }
  const TimedChoice* step = nullptr;
  std::size_t drawn = 0;
};

class AWorldOf : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Some, AWorldOf,
                         ::testing::Values("watchdog", "redisson-lease", "zookeeper", "one-order",
                                           "db-unique"));

TEST_P(AWorldOf, IsCopiedAndPackedWhole) {
  const Design design = built_in(GetParam());
  const Settings flags{{"faults", "all"},           {"budget", "3"},    {"products", "2"},
                       {"persistence", "everysec"}, {"downtime", "1s"}, {"drift", "1%"}};
  ModelContext context(design, scenario_of(design, flags));
  for (std::uint64_t number = 0; number < 200; ++number) {
    locklab::Run run(context);
    play(run, tape_of(1, number), context.scenario.properties);
    RepeatingTimeline time;
    World world(context, time);
    for (const TimedChoice& step : run.schedule()) {
      time.step = &step;
      time.drawn = 0;
      const World before = world;
      World twin = world;
      time.move_to(step.at);
      world.apply(step.choice, time);
      ASSERT_TRUE(world != before || step.choice.move == Move::evict);
      twin.apply(step.choice, time);
      ASSERT_EQ(twin, world);
      Packed packed;
      world.pack(packed);
      World unpacked = before;
      std::vector<Moment> moments;
      for (const StoredMoment& stored : packed.moments) moments.push_back(stored.moment);
      unpacked.unpack(packed.bytes, moments);
      ASSERT_EQ(unpacked, world);
    }
  }
}

}  // namespace
}  // namespace locklab::testing
