#include "sim/check/any_clients.hpp"

#include <gtest/gtest.h>

#include "sim/check/strangers_proof.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

Finding for_any(const Design& design, const char* faults, const char* property = "double-hold") {
  const Settings flags{
      {"clients", "any"}, {"faults", faults}, {"property", property}, {"attempts", "1"}, {"stock", "1"}};
  return check_any_clients(design, scenario_for(design, flags, AnyClients::taken), {.max_states = 1'000'000})
      .findings.at(0);
}

int clients_of(const Finding& finding) {
  return finding.counterexample ? finding.counterexample->scenario.clients : 0;
}

TEST(AnyClients, SoundLocksAreProved) {
  EXPECT_EQ(for_any(built_in("token-lua"), "crash").verdict, Verdict::holds);
  EXPECT_EQ(for_any(built_in("token-lua"), "pause", "foreign-release").verdict, Verdict::holds);
  EXPECT_EQ(for_any(built_in("set-nx-px"), "none").verdict, Verdict::holds);
  EXPECT_EQ(for_any(built_in("watchdog"), "slow-work").verdict, Verdict::holds);
  EXPECT_EQ(for_any(built_in("redisson"), "crash").verdict, Verdict::holds);
  EXPECT_EQ(for_any(built_in("redlock"), "none").verdict, Verdict::holds);
}

TEST(AnyClients, AViolationHasTheFewestClients) {
  EXPECT_EQ(clients_of(for_any(built_in("token-lua"), "pause")), 2);
  EXPECT_EQ(clients_of(for_any(built_in("semaphore"), "pause")), 3);
  for (const char* crowded :
       {"redis.call('INCR', 'refused') == 5", "redis.call('RPUSH', 'refused', 1) == 5"}) {
    const Design design =
        token_lock_with(std::string("function acquire(lock) return take(lock) or ") + crowded + " end");
    EXPECT_EQ(clients_of(for_any(design, "none")), 6) << crowded;
  }
}

// Each holds for two clients, and not for some greater number.
TEST(AnyClients, WhatOnlyOthersCanBringAboutIsNotProved) {
  for (
      const char* changes : {
          // By a value that takes several clients to make.
          R"(function acquire(lock) if take(lock) then return true end
              local stage = redis.call('GET', 'stage')
              return stage == 'b' or not redis.call('SET', 'stage', stage and 'b' or 'a') end)",
          // By the number of listeners, or of messages.
          R"(function acquire(lock) if take(lock) then return true end
              redis.subscribe('c') return redis.call('PUBLISH', 'c', 1) > 3 end)",
          R"(function acquire(lock) if take(lock) then return true end
              redis.call('PUBLISH', 'c', 1) local message = redis.subscribe('c')
              return message(5) and message(5) and message(5) and true end)",
          // By a third client's token.
          R"(function acquire(lock) if take(lock) then return true end
              redis.call('SETNX', 'first', lock.token)
              local holder, first = redis.call('GET', lock.key), redis.call('GET', 'first')
              return holder and first ~= holder and first ~= lock.token end)",
          // By who the client is, or by another server.
          "function acquire(lock) return take(lock) or lock.user == 4 end",
          R"(function acquire(lock) return take(lock) or zk.create('/n', { sequential = true }) == '/n0000000003' end)",
          "function acquire(lock) return take(lock) or db.stock() == 0 end",
      }) {
    const Design design = token_lock_with(changes);
    const Settings flags{
        {"clients", "2"}, {"faults", "none"}, {"property", "double-hold"}, {"attempts", "1"}, {"stock", "2"}};
    const Scenario scenario = scenario_of(design, flags);
    EXPECT_EQ(check(design, scenario).findings.at(0).verdict, Verdict::holds) << changes;
    EXPECT_TRUE(checking::prove_among_strangers(design, scenario, {.max_states = 100'000}).proved.empty())
        << changes;
  }
}

TEST(AnyClients, WithNoProofItSaysHowManyWereCovered) {
  const Design design = built_in("for-update");
  const Settings flags{{"clients", "any"}, {"faults", "none"}, {"property", "double-hold"}};
  const Finding finding =
      check_any_clients(design, scenario_for(design, flags, AnyClients::taken), {.max_states = 3'000})
          .findings.at(0);
  EXPECT_EQ(finding.verdict, Verdict::unknown);
  EXPECT_EQ(finding.reason.value_or(UnknownReason{}).limit, Limit::clients);
  EXPECT_GE(finding.reason.value_or(UnknownReason{}).covered, 3);
}

}  // namespace
}  // namespace locklab::testing
