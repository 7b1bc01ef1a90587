#include <gtest/gtest.h>

#include "sim/check/check.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

Result check_on_two_nodes(const Design& design, Settings flags, CheckOptions options = {}) {
  options.reductions.views = false;
  flags.insert({{"nodes", "2"}, {"clients", "2"}, {"stock", "1"}, {"faults", "none"}});
  return check(design, scenario_of(design, flags), options);
}

// The first to come enters only if `script` gives 1, which it can do only once the second has run `meddling`.
Verdict verdict_where_rival_meddles(const std::string& script, const std::string& meddling) {
  const Design design = design_of(R"(
    function acquire(lock)
      local token = uuid()
      if nodes[1].call('SET', 'k', token, 'NX') then return nodes[2].call('EVAL', [[)" +
                                  script + R"(]], 1, 'k', token) == 1 end
      )" + meddling + R"(
      return true
    end
    function release() end)");
  return check_on_two_nodes(design, {{"attempts", "1"}, {"property", "double-hold"}}).findings.at(0).verdict;
}

TEST(IdleCalls, OneThatMindsAnothersValueIsNotIdle) {
  EXPECT_EQ(verdict_where_rival_meddles(
                "local it = redis.call('GET', KEYS[1]) return it and it ~= ARGV[1] and 1 or 0",
                "nodes[2].call('SET', 'k', 'other')"),
            Verdict::violated);
}

TEST(IdleCalls, NoneIsIdleIfARivalCanCopyTheToken) {
  EXPECT_EQ(verdict_where_rival_meddles("return redis.call('GET', KEYS[1]) == ARGV[1] and 1 or 0",
                                        "nodes[2].call('SET', 'k', nodes[1].call('GET', 'k'))"),
            Verdict::violated);
}

TEST(IdleCalls, SaveStatesAndChangeNoVerdictOfRedlock) {
  for (const char* fault : {"none", "crash", "pause", "failover", "lost-reply", "eviction"}) {
    const Result with = check_on_two_nodes(built_in("redlock"), {{"faults", fault}});
    const Result without =
        check_on_two_nodes(built_in("redlock"), {{"faults", fault}}, {.reductions = {.idle_calls = false}});
    EXPECT_LT(with.stats.states, without.stats.states) << fault;
    for (std::size_t place = 0; place < with.findings.size(); ++place)
      EXPECT_EQ(with.findings[place].verdict, without.findings[place].verdict) << fault;
  }
}

}  // namespace
}  // namespace locklab::testing
