#include <fmt/format.h>
#include <gtest/gtest.h>

#include "sim/check/check.hpp"
#include "sim/random/random_search.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

// double-hold survives a fault of that length, also in random runs, and not one that is a millisecond longer.
void expect_longest(const Design& design, Settings flags, int millis) {
  flags.insert({{"clients", "2"}, {"attempts", "1"}, {"stock", "1"}, {"property", "double-hold"}});
  flags["fault-length"] = fmt::format("{}ms", millis);
  EXPECT_EQ(check(design, scenario_of(design, flags)).findings.at(0).verdict, Verdict::holds)
      << flags["faults"];
  EXPECT_EQ(random_search(design, scenario_of(design, flags), {.runs = 1'000}).findings.at(0).verdict,
            Verdict::not_found);
  flags["fault-length"] = fmt::format("{}ms", millis + 1);
  EXPECT_EQ(check(design, scenario_of(design, flags)).findings.at(0).verdict, Verdict::violated)
      << flags["faults"];
}

// A holder is inside for 20 s of work and five messages.
TEST(FaultLength, BoundsAPauseSlowWorkAndADelay) {
  const Design design = built_in("token-lua");
  expect_longest(design, {{"faults", "pause"}}, 9'995);
  expect_longest(design, {{"faults", "pause"}, {"latency", "100ms"}}, 9'500);
  expect_longest(design, {{"faults", "slow-work"}}, 9'995);
  expect_longest(design, {{"faults", "delay"}, {"timeout", "1m"}}, 9'995);
}

TEST(FaultLength, BoundsAPartition) {
  // It goes in once it has had no answer at three tries, a second apart.
  const Design design = token_lock_with(R"(function acquire(lock)
    for _ = 1, 3 do local answered, won = pcall(take, lock) if answered then return won end end
    return true end)");
  expect_longest(design, {{"faults", "partition"}, {"latency", "0ms"}}, 1'999);
}

TEST(FaultLength, BoundsASplitBrain) {
  // It goes in if two connections have both won a key, and 5 s later both win another.
  const Design design = design_of(R"(function acquire(lock)
    local function wins_twice()
      local first = redis.call('SETNX', 'a', 1) sleep(5000) return first + redis.call('SETNX', 'b', 1) == 2
    end
    local one, other = parallel(wins_twice, wins_twice)
    return one and other end
    function release(lock) end
    function invariant(world) return #world.inside == 0 end)");
  Settings flags{{"faults", "split-brain"}, {"clients", "1"},         {"attempts", "1"}, {"stock", "1"},
                 {"latency", "0ms"},        {"property", "invariant"}};
  flags["fault-length"] = "4999ms";
  EXPECT_EQ(check(design, scenario_of(design, flags)).findings.at(0).verdict, Verdict::holds);
  flags["fault-length"] = "5s";
  EXPECT_EQ(check(design, scenario_of(design, flags)).findings.at(0).verdict, Verdict::violated);
}

}  // namespace
}  // namespace locklab::testing
