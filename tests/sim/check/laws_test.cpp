// `check` against the naive checker and the three laws. invented_benchmark does the same on many more
// designs.
#include <gmock/gmock.h>

#include "tests/support/cross_check.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

using ::testing::IsEmpty;

#ifdef __SANITIZE_ADDRESS__
constexpr int kSeedsInASample = 3;  // a search is many times slower here
#else
constexpr int kSeedsInASample = 40;
#endif

class InventedDesigns : public ::testing::TestWithParam<int> {};

TEST_P(InventedDesigns, NoSecondOpinionRefutesCheck) {
  CrossCheck total;
  for (int place = 1; place <= kSeedsInASample; ++place) {
    const int seed = GetParam() * kSeedsInASample + place;
    const auto [invention, outcome] = cross_check_seed(seed);
    EXPECT_THAT(outcome.conflicts(), IsEmpty()) << "seed " << seed << flags_text(invention.flags) << '\n'
                                                << invention.source;
    total += outcome;
  }
  // Agreement on nothing would prove nothing.
  EXPECT_GE(total.verdicts[Verdict::holds], 2 * kSeedsInASample);
  EXPECT_GE(total.verdicts[Verdict::violated], kSeedsInASample / 2);
  EXPECT_GE(total.comparisons[Opinion::naive_checker].agreed, 2 * kSeedsInASample);
  // Few invented locks have a proof for any number of clients.
  for (const auto& [opinion, comparison] : total.comparisons)
    EXPECT_GE(comparison.agreed, kSeedsInASample / (opinion >= Opinion::more_clients ? 20 : 2))
        << name(opinion);
}

INSTANTIATE_TEST_SUITE_P(Sample, InventedDesigns, ::testing::Range(0, 3));

// With a wide margin, so that each has a verdict.
constexpr SearchSize kAmple{.states = 50'000, .instructions = 100'000'000};

Invention small(std::string source, Settings flags) {
  flags.insert({{"clients", "2"},
                {"attempts", "1"},
                {"lease", "4ms"},
                {"work", "1ms"},
                {"latency", "0ms"},
                {"stock", "1"},
                {"faults", "none"}});
  return {std::move(source), std::move(flags)};
}

Result check_of(const Invention& invention) {
  const Design design = design_of(invention.source);
  return bounded_check(design, scenario_of(design, invention.flags), kAmple.states);
}

TEST(Laws, TheNaiveCheckerAlsoTriesAnEmptyShop) {
  Invention invention = small(R"(
function acquire(lock) return redis.call('SETNX', lock.key, 1) == 1 end
function release(lock) redis.call('DEL', lock.key) end
function request(lock) if acquire(lock) and db.stock() > 0 then release(lock) end end)",
                              {{"property", "stuck"}});
  invention.flags.erase("stock");
  const CrossCheck outcome = cross_check(invention, 1);
  EXPECT_EQ(outcome.verdicts.at(Verdict::violated), 1);
  EXPECT_EQ(outcome.comparisons.at(Opinion::naive_checker).agreed, 1);
}

// It lets a second request in if the holder's text has `pattern`.
Invention matching(const std::string& value, const std::string& pattern) {
  return small("function acquire(lock) return redis.call('SET', lock.key, " + value +
                   ", 'NX', 'PX', lock.ttl) or (redis.call('GET', lock.key) or ''):find('" + pattern +
                   "') end function release(lock) redis.call('DEL', lock.key) end",
               {{"property", "double-hold"}});
}

// Only a slow message would let the key expire.
Invention leaked_watchdog() {
  return small(R"(
function acquire(lock)
  if not redis.call('SET', lock.key, uuid(), 'NX', 'PX', lock.ttl) then return false end
  spawn(function() repeat sleep(lock.ttl - 1) until redis.call('PEXPIRE', lock.key, lock.ttl) == 0 end)
  return true
end
function release(lock) end)",
               {{"clients", "1"}, {"property", "stuck"}});
}

// As if `check` had erred.
Result with_verdict(Result result, Verdict verdict) {
  result.findings.at(0).verdict = verdict;
  return result;
}

TEST(Laws, RandomRunsBreakNothingThatCheckPassedOnTheDigitsOfATime) {
  const Invention invention = matching("now()", "^1[78]");
  const Result checked = check_of(invention);
  EXPECT_THAT(compare_with_random_runs(checked, 500).conflicts, IsEmpty());
  EXPECT_EQ(compare_with_random_runs(with_verdict(checked, Verdict::holds), 500).conflicts.size(), 1);
}

TEST(Laws, NoReductionChangesAVerdictOnTheDigitsOfAToken) {
  const Invention invention = matching("uuid()", "01");
  const Result checked = check_of(invention);
  EXPECT_EQ(compare_without_reductions(checked, kAmple).agreed, 6);
  EXPECT_EQ(compare_without_reductions(with_verdict(checked, Verdict::holds), kAmple).conflicts.size(), 6);
}

TEST(Laws, AViolationOfWhatAViewProvesIsAConflict) {
  const Result checked =
      check_of(small(std::string(built_in("token-lua").source), {{"property", "double-hold"}}));
  EXPECT_EQ(compare_with_views(checked, kAmple).agreed, 2);
  EXPECT_EQ(compare_with_views(with_verdict(checked, Verdict::violated), kAmple).conflicts.size(), 1);
}

TEST(Laws, NoWiderBoundFreesALockThatAWatchdogKeeps) {
  const Invention invention = leaked_watchdog();
  const Result checked = check_of(invention);
  for (int seed = 1; seed <= 10; ++seed)
    EXPECT_EQ(compare_with_wider_bounds(invention, checked, kAmple, seed).agreed, 2) << "seed " << seed;
}

TEST(Laws, AViolationThatWiderBoundsLoseIsAConflict) {
  const Invention invention =
      small(std::string(built_in("guarded-decrement").source), {{"property", "oversell"}});
  const Result wrong = with_verdict(check_of(invention), Verdict::violated);
  EXPECT_EQ(compare_with_wider_bounds(invention, wrong, kAmple, 1).conflicts.size(), 2);
}

}  // namespace
}  // namespace locklab::testing
