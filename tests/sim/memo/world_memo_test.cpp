#include "sim/memo/world_memo.hpp"

#include <gtest/gtest.h>
#include <deque>

#include "model/lua/programs/exact_programs.hpp"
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
  const std::unique_ptr<Programs> programs = exact_programs(design, scenario);
  std::deque<ModelContext> contexts;
  for (const int stock : {1, 0, 2})
    contexts.emplace_back(design, *programs, scenario.with_stock(stock),
                          Approximation{.oversleeps = Approximation::Oversleep::always});
  WorldMemo memo(contexts.front());
  for (std::uint64_t number = 0; number < runs; ++number) {
    // Each comes with every stock, and then once more, all from memory.
    const Tape tape = tape_of(1, number / 4);
    ModelContext& context = contexts[number % 4 % contexts.size()];
    Run plain(context, nullptr, setup_dice(tape));
    Run recalled(context, memo, setup_dice(tape));
    play(plain, tape, scenario.properties);
    play(recalled, tape, scenario.properties);
    EXPECT_TRUE(plain.schedule() == recalled.schedule() && plain.violated() == recalled.violated() &&
                plain.oversleeps() == recalled.oversleeps() && plain.awaited() == recalled.awaited())
        << design.name << ", run " << number;
    if (::testing::Test::HasFailure()) break;
  }
  return memo.pays(runs);
}

TEST(WorldMemo, ChangesNoRunOfTheCatalogue) {
  for (const BuiltIn& design : catalogue())
    expect_same_runs(built_in(design.name), {{"faults", "all"}, {"budget", "2"}}, 120);
}

TEST(WorldMemo, ChangesNoRunOfManyClientsAndThreads) {
  for (const char* name : {"none", "getset", "redisson-fair", "zookeeper", "for-update"})
    expect_same_runs(built_in(name), {{"faults", "all"}, {"clients", "6"}, {"threads", "2"}}, 40);
}

// After one sale the shop is the same for every stock, but the second is an oversell for only some.
TEST(WorldMemo, TellsStocksApartWhoseShopsAreAlike) {
  expect_same_runs(token_lock_with("function purchase() db.sell(0) end"),
                   {{"faults", "none"}, {"clients", "2"}}, 40);
}

TEST(WorldMemo, PaysForASmallDesignThatReadsNoClock) {
  EXPECT_TRUE(expect_same_runs(built_in("token-lua"), {{"faults", "crash"}}, 8'000));
  EXPECT_FALSE(expect_same_runs(built_in("getset"), {{"faults", "crash"}}, 200));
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
