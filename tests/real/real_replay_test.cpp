// The model against real Redis, on runs that the search makes.
#include "real/real_replay.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "model/catalogue.hpp"
#include "sim/random_search.hpp"
#include "sim/replay.hpp"
#include "tests/real/fixtures.hpp"

namespace locklab {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::uint64_t kRuns = 200;

Design built_in(std::string_view name) {
  return load_design(std::string(name), std::string(name), std::string(find_built_in(name).source));
}

Result search(const RealReplay& real, const Design& design, Settings settings) {
  const Scenario scenario = scenario_for(design, std::move(settings));
  return random_search(design, scenario, {.runs = kRuns, .jobs = 2, .witness = real.witnesses(scenario)});
}

void expect_agreement(const RealReplay& real, const Design& design, const Settings& settings) {
  SCOPED_TRACE(design.name + " " + testing::PrintToString(settings));
  const std::uint64_t before = real.stats().runs;
  EXPECT_NO_THROW(search(real, design, settings));
  EXPECT_GE(real.stats().runs - before, kRuns);
}

std::vector<std::string> replayed_faults() {
  std::vector<std::string> names{"none"};
  for (const Fault fault : kFaults)
    if (replays_for_real(fault)) names.emplace_back(name(fault));
  return names;
}

class Ladder : public testing::TestWithParam<std::string> {};

TEST_P(Ladder, AgreesWithRealRedis) {
  const RealReplay real;
  for (const BuiltIn& design : catalogue(Group::ladder))
    expect_agreement(real, built_in(design.name), {{"faults", GetParam()}});
  EXPECT_GT(real.stats().commands, real.stats().runs);
}

INSTANTIATE_TEST_SUITE_P(Under, Ladder, testing::ValuesIn(replayed_faults()), [](const auto& fault) {
  std::string label = fault.param;
  std::ranges::replace(label, '-', '_');
  return label;
});

TEST(RealReplay, CollectionsAndTransactionsAgree) {
  const RealReplay real;
  for (const char* name : {"read-write", "unlock-before-commit"}) expect_agreement(real, built_in(name), {});
  expect_agreement(real, load_design("all", "all.lua", R"(
    function acquire(lock)
      redis.call('SADD', 'set', uuid())
      redis.call('LPUSH', 'list', uuid())
      return redis.call('ZADD', 'zset', 1.5, uuid())
    end
    function release() end)"),
                   {});
}

TEST(RealReplay, RefusesChannelsAndZooKeeperByName) {
  const RealReplay real;
  EXPECT_THAT([&] { search(real, built_in("redisson"), {}); },
              ThrowsMessage<InputError>(HasSubstr("cannot replay redis.subscribe")));
  EXPECT_THAT([&] { search(real, built_in("zookeeper"), {}); },
              ThrowsMessage<InputError>(HasSubstr("cannot replay ZooKeeper calls")));
}

TEST(RealReplay, WaitAgreesUnderSeveralFaultsAndReplicas) {
  expect_agreement(RealReplay(), built_in("token-wait"),
                   {{"faults", "failover,crash,pause,server-clock"}, {"budget", "2"}, {"replicas", "2"}});
}

TEST(RealReplay, WaitAgreesAfterACommandThatWroteNothing) {
  const Design design = load_design("always-wait", "always-wait.lua", R"(
    function acquire(lock)
      local won = redis.call('SET', lock.key, uuid(), 'NX', 'PX', lock.ttl)
      return redis.call('WAIT', 1, 100) == 1 and won
    end
    function release(lock) redis.call('DEL', lock.key) end)");
  expect_agreement(RealReplay(), design, {{"faults", "failover"}});
}

TEST(RealReplay, CounterexampleViolatesOnRealServersToo) {
  const RealReplay real;
  const Design design = built_in("watchdog");
  const Scenario scenario = make_scenario({{"faults", "failover"}, {"property", "double-hold"}});
  const Result found = random_search(design, scenario, {.runs = 2000});
  ASSERT_NE(first_violation(found), nullptr);

  const Replay again = replay(*first_violation(found)->counterexample, real.witnesses(scenario)().get());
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
