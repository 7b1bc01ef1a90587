// The model against real Redis, on runs that the search makes.
#include "real/replay/real_replay.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>

#include "model/spec/catalogue.hpp"
#include "sim/random/random_search.hpp"
#include "sim/run/replay.hpp"
#include "tests/real/fixtures.hpp"

namespace locklab {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Design built_in(std::string_view name) {
  return load_design(std::string(name), std::string(name), std::string(find_built_in(name).source));
}

Result search(const RealReplay& real, const Design& design, Settings settings) {
  const Scenario scenario = scenario_for(design, std::move(settings));
  return random_search(design, scenario, {.runs = 100, .conformance = real.conformance_checks(scenario)});
}

void expect_agreement(const RealReplay& real, const Design& design, const Settings& settings,
                      std::uint64_t runs = 150) {
  SCOPED_TRACE(design.name + " " + ::testing::PrintToString(settings));
  const Scenario scenario = real.narrowed(scenario_for(design, settings));
  const std::uint64_t before = real.stats().runs;
  EXPECT_NO_THROW(sweep(design, scenario, {.runs = runs, .conformance = real.conformance_checks(scenario)}));
  EXPECT_EQ(real.stats().runs - before, runs);
}

// The server under test is the installed one, unless LOCKLAB_SERVER names another.
RealReplay chosen_server() {
  const char* named = std::getenv("LOCKLAB_SERVER");
  return RealReplay(named != nullptr ? named : "");
}

TEST(RealReplay, EveryDesignAgreesUnderAnyTwoFaults) {
  const RealReplay real = chosen_server();
  for (const BuiltIn& design : catalogue())
    expect_agreement(real, built_in(design.name), {{"faults", "all"}, {"budget", "2"}}, 30);
  EXPECT_GT(real.stats().commands, real.stats().runs);
  EXPECT_THAT(real.stats().zookeeper, ::testing::StartsWith("3."));
}

TEST(RealReplay, RestartsLoadWhatTheFileHad) {
  const RealReplay real = chosen_server();
  for (const char* persistence : {"everysec", "always"}) {
    expect_agreement(
        real, built_in("fencing"),
        {{"faults", "restart,failover"}, {"budget", "2"}, {"persistence", persistence}, {"downtime", "1s"}},
        40);
  }
}

TEST(RealReplay, ClocksJumpBothWays) {
  expect_agreement(chosen_server(), built_in("token-lua"),
                   {{"faults", "server-clock"}, {"jump", "-45s,5s"}, {"budget", "2"}});
}

TEST(RealReplay, CollectionsTransactionsAndBlockedPopsAgree) {
  const Design design = load_design("all", "all.lua", R"(
    function setup() redis.call('RPUSH', 'baton', 1) end
    function acquire(lock)
      redis.call('WATCH', 'set')
      redis.call('MULTI')
      redis.call('SADD', 'set', uuid())
      redis.call('ZADD', 'zset', 1.5, uuid())
      redis.call('EXEC')
      redis.call('SMEMBERS', 'set')
      return redis.call('BLPOP', 'baton', 10)
    end
    function release() redis.call('EVALSHA', redis.call('SCRIPT', 'LOAD', 'return 1'), 0) redis.call('RPUSH', 'baton', 1) end)");
  expect_agreement(chosen_server(), design,
                   {{"faults", "crash,pause,delay,partition,server-clock"}, {"budget", "2"}});
}

TEST(RealReplay, AZooKeeperHolderThatPausesLosesItsZnode) {
  const RealReplay real;
  const Result found =
      search(real, built_in("zookeeper"), {{"faults", "pause"}, {"property", "double-hold"}});
  EXPECT_NE(first_violation(found), nullptr);
}

// The first child that is listed holds the lock, unless `sort` puts them in order.
Design first_child_lock(const std::string& prefix, const std::string& sort = "") {
  return load_design("first", "first",
                     "local prefix = '" + prefix + R"('
    function acquire(lock)
      lock.path = zk.create('/lock/' .. prefix, { ephemeral = true, sequential = true })
      local names = zk.children('/lock') )" +
                         sort + R"(
      return '/lock/' .. names[1] == lock.path
    end
    function release(lock) zk.delete(lock.path) end)");
}

TEST(RealReplay, ConfirmsOnlyTheOrdersThatZooKeeperGives) {
  const RealReplay real;
  const auto replayed = [&](const Design& design) {
    const Result found =
        search(real, design, {{"faults", "none"}, {"property", "double-hold"}, {"clients", "2"}});
    return found.findings.at(0).counterexample.value();
  };
  // The server lists n-0000000001 before n-0000000000, but a-0000000000 first.
  EXPECT_FALSE(replayed(first_child_lock("n-")).needs_other_order);
  EXPECT_TRUE(replayed(first_child_lock("a-")).needs_other_order);
  // This one lets the youngest in, whatever the order.
  Trace sorted = replayed(first_child_lock("n-", "table.sort(names, function(a, b) return a > b end)"));
  for (TimedChoice& step : sorted.choices) step.draws.clear();
  const Trace again = replay(sorted, real.conformance_checks(sorted.scenario)().get()).trace;
  EXPECT_TRUE(std::ranges::any_of(again.compared,
                                  [](const auto& it) { return it.second.modelled != it.second.real; }));
  EXPECT_FALSE(again.needs_other_order);
}

TEST(RealReplay, AZooKeeperSessionAndItsWatchesOutliveTheConnection) {
  const RealReplay real;
  const Design design = built_in("zookeeper-no-retry");
  const Scenario scenario = scenario_for(design, {{"faults", "pause"}, {"property", "stuck"}});
  const Result found = random_search(design, scenario, {});
  const Trace& run = found.findings.at(0).counterexample.value();
  EXPECT_EQ(std::ranges::count(run.choices, Move::drop_connection,
                               [](const TimedChoice& it) { return it.choice.move; }),
            1);
  EXPECT_EQ(replay(run, real.conformance_checks(run.scenario)().get()).trace.property, Property::stuck);
  expect_agreement(real, built_in("zookeeper"), {{"faults", "pause,partition"}, {"budget", "2"}}, 20);
}

TEST(RealReplay, AnOversoldOrderIsARow) {
  const RealReplay real;
  real.keep_shop();
  search(real, built_in("none"), {{"faults", "none"}, {"property", "oversell"}});
  const real::ScratchFolder folder;
  std::ofstream(folder.path() / "shop.db") << real.shop_file();
  const std::string query =
      folder.script(R"sh(test "$(sqlite3 "$here/shop.db" 'SELECT count(*) FROM orders')" = 2)sh");
  EXPECT_EQ(std::system(("'" + query + "'").c_str()), 0);
}

TEST(RealReplay, ACommandThatTheServerLacksNamesOneThatHasIt) {
  const Design design = load_design(
      "new", "new.lua", "function acquire() return redis.call('DELIFEQ', 'k', 1) end function release() end");
  const RealReplay real;
  EXPECT_THAT([&] { search(real, design, {}); }, ThrowsMessage<InputError>(HasSubstr("needs Valkey")));
}

TEST(RealReplay, WaitAgreesUnderSeveralFaultsAndReplicas) {
  expect_agreement(chosen_server(), built_in("token-wait"),
                   {{"faults", "failover,crash,pause,server-clock"}, {"budget", "2"}, {"replicas", "2"}});
}

TEST(RealReplay, SplitBrainsCancelsAndSnapshotsAgree) {
  for (const char* design : {"token-wait", "wait-after-reconnect", "redisson"})
    expect_agreement(chosen_server(), built_in(design),
                     {{"faults", "split-brain,cancel,restart"}, {"budget", "2"}}, 40);
}

TEST(RealReplay, WaitAgreesInATransactionAndWhenRepeated) {
  const Design design = load_design("queued-wait", "queued-wait.lua", R"(
    function acquire(lock)
      local replies = redis.pipeline({ 'MULTI' }, { 'INCR', 'n' }, { 'WAIT', 2, 100 }, { 'EXEC' })
      redis.call('WAIT', 2, 100)
      return redis.call('WAIT', 1, 100) == replies[4][2]
    end
    function release(lock) end)");
  expect_agreement(chosen_server(), design,
                   {{"faults", "failover"}, {"replicas", "2"}, {"property", "oversell"}}, 100);
}

TEST(RealReplay, ACopyAgreesAfterTheClockJumpsBack) {
  expect_agreement(chosen_server(), built_in("token-lua"),
                   {{"faults", "failover,restart,server-clock,crash"}, {"budget", "3"}, {"jump", "-60s"}});
}

TEST(RealReplay, WaitAgreesAfterACommandThatWroteNothing) {
  const Design design = load_design("always-wait", "always-wait.lua", R"(
    function acquire(lock)
      local won = redis.call('SET', lock.key, uuid(), 'NX', 'PX', lock.ttl)
      return redis.call('WAIT', 1, 100) == 1 and won
    end
    function release(lock) redis.call('DEL', lock.key) end)");
  expect_agreement(chosen_server(), design, {{"faults", "failover"}});
}

TEST(RealReplay, CounterexampleViolatesOnRealServersToo) {
  const RealReplay real;
  const Design design = built_in("watchdog");
  const Scenario scenario = make_scenario({{"faults", "failover"}, {"property", "double-hold"}});
  const Result found = random_search(design, scenario, {.runs = 2000});
  ASSERT_NE(first_violation(found), nullptr);

  const Replay again =
      replay(*first_violation(found)->counterexample, real.conformance_checks(scenario)().get());
  EXPECT_NE(first_violation(again.result), nullptr);
  EXPECT_EQ(real.stats().runs, 1);
  EXPECT_GE(real.stats().commands, 2);
}

TEST(RealReplay, ServerThatLacksACommandIsAMismatch) {
  const real::ScratchFolder folder;
  const RealReplay real(folder.script(R"("$redis" "$@" --rename-command SET '')"));
  EXPECT_THAT([&] { search(real, built_in("token-lua"), {}); },
              ThrowsMessage<Mismatch>(AllOf(HasSubstr("asks node 1: SET "), HasSubstr("model:  OK"),
                                            HasSubstr("unknown command"))));
  EXPECT_GE(real.stats().mismatches, 1);
}

// The reply is right, and only a look at the key shows that its lease is a thousand times too long.
TEST(RealReplay, ServerThatOnlyKeepsAWrongTtlIsAMismatch) {
  const real::ScratchFolder folder;
  const RealReplay real(
      folder.script(R"("$redis" "$@" --rename-command PEXPIRE '' --rename-command EXPIRE PEXPIRE)"));
  EXPECT_THAT([&] { search(real, built_in("setnx-expire"), {{"faults", "none"}}); },
              ThrowsMessage<Mismatch>(HasSubstr("PTTL")));
}

}  // namespace
}  // namespace locklab
