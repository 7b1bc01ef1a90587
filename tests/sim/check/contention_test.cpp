#include "sim/check/contention.hpp"

#include <gtest/gtest.h>

#include "sim/check/check.hpp"
#include "sim/studies/margin.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

Scenario asking_double_hold(const Design& design, Settings flags = {}) {
  flags.insert({{"property", "double-hold"}, {"faults", "none"}, {"clients", "2"}});
  return scenario_of(design, flags);
}

// Nothing where the proof stands.
std::optional<Limit> why_empty(const Design& design, Settings flags = {}) {
  const Finding finding = check(design, asking_double_hold(design, std::move(flags))).findings.at(0);
  EXPECT_EQ(finding.verdict, finding.reason ? Verdict::unknown : Verdict::holds);
  return finding.reason ? std::optional(finding.reason->limit) : std::nullopt;
}

Design lock_of_each_user() {
  return design_of(R"(
    function acquire(lock)
      lock.key = 'lock:' .. lock.user
      return redis.call('SET', lock.key, 1, 'NX')
    end
    function release(lock) redis.call('DEL', lock.key) end)");
}

TEST(Contention, ProofIsEmptyIfNobodyEnters) {
  EXPECT_EQ(why_empty(token_lock_with("function request() work() end")), Limit::no_entry);
  EXPECT_EQ(why_empty(token_lock_with("function acquire() return false end")), Limit::no_entry);
  EXPECT_EQ(
      why_empty(token_lock_with("function setup() acquire{key = 'k', ttl = 5} end function request() end")),
      Limit::no_entry);
}

TEST(Contention, ProofIsEmptyIfEachRequestHasItsOwnLock) {
  EXPECT_EQ(why_empty(lock_of_each_user()), Limit::no_rivals);
  EXPECT_EQ(why_empty(lock_of_each_user(), {{"users", "1"}}), std::nullopt);
  EXPECT_EQ(why_empty(built_in("token-lua"), {{"products", "2"}}), Limit::no_rivals);
  EXPECT_EQ(why_empty(built_in("token-lua"), {{"clients", "1"}}), Limit::no_rivals);
}

TEST(Contention, RivalMayComeLaterOrAlwaysBeRefusedOrWaitForEver) {
  EXPECT_EQ(why_empty(built_in("token-lua"), {{"clients", "1"}, {"rounds", "2"}}), std::nullopt);
  const std::string take = "function release() end function acquire() return redis.call('SET', 'k', 1, 'NX')";
  EXPECT_EQ(why_empty(design_of(take + " end")), std::nullopt);
  EXPECT_EQ(why_empty(design_of(take + " or redis.call('BLPOP', 'never', 0) end")), std::nullopt);
}

TEST(Contention, RivalsMustOutnumberTheHolders) {
  EXPECT_EQ(why_empty(built_in("semaphore"), {{"holders", "2"}}), Limit::too_few_rivals);
  EXPECT_EQ(why_empty(built_in("semaphore"), {{"holders", "2"}, {"clients", "3"}}), std::nullopt);
}

TEST(Contention, OneClientIsASideOfAMarginButNoMarginIsAllEmpty) {
  const Design none = built_in("none");
  const Margin clients = find_margin(none, asking_double_hold(none), numeric_setting_named("clients"));
  EXPECT_FALSE(clients.blocked());
  EXPECT_EQ(clients.flip.value_or(Margin::Flip{}).holds, 1);
  const Design apart = lock_of_each_user();
  EXPECT_TRUE(
      find_margin(apart, asking_double_hold(apart), numeric_setting_named("attempts"), {.to = 2}).blocked());
}

}  // namespace
}  // namespace locklab::testing
