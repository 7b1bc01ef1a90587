#include "sim/run/world_memo.hpp"

#include <gtest/gtest.h>

#include "model/spec/catalogue.hpp"
#include "sim/random/random_run.hpp"
#include "sim/survey/survey.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

// Gives whether the memo still pays after them.
bool expect_same_runs(const Design& design, const Settings& flags, std::uint64_t runs) {
  Scenario scenario = fit_to_design(design, scenario_of(design, flags));
  scenario.recovery.reset();
  ModelContext context(design, scenario.with_stock(1), {.oversleeps = Approximation::Oversleep::always});
  WorldMemo memo(context);
  for (std::uint64_t number = 0; number < runs; ++number) {
    // Each comes twice, so that the second is all from memory.
    const Tape tape = tape_of(1, number / 2);
    Run plain(context, nullptr, setup_dice(tape));
    Run recalled(memo, setup_dice(tape));
    play(plain, tape, scenario.properties);
    play(recalled, tape, scenario.properties);
    EXPECT_TRUE(plain.schedule() == recalled.schedule() && plain.violated() == recalled.violated() &&
                plain.oversleeps() == recalled.oversleeps() && plain.awaited() == recalled.awaited())
        << design.name << ", run " << number;
    if (::testing::Test::HasFailure()) break;
  }
  return memo.pays();
}

TEST(WorldMemo, ChangesNoRunOfTheCatalogue) {
  for (const BuiltIn& design : catalogue())
    expect_same_runs(built_in(design.name), {{"faults", "all"}, {"budget", "2"}}, 40);
}

TEST(WorldMemo, PaysForASmallDesignThatReadsNoClock) {
  EXPECT_TRUE(expect_same_runs(built_in("token-lua"), {{"faults", "crash"}}, 2'000));
  EXPECT_FALSE(expect_same_runs(built_in("getset"), {{"faults", "crash"}}, 20));
}

TEST(WorldMemo, KeepsATextThatLooksLikeASymbol) {
  const Design design = token_lock_with("local odd = '" + time_text(7) + R"('
    function acquire(lock)
      redis.call('SET', 'k', odd)
      return redis.call('GET', 'k') == odd
    end
    function release() end)");
  expect_same_runs(design, {{"faults", "none"}}, 4);
}

}  // namespace
}  // namespace locklab::testing
