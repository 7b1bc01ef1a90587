#include "sim/memo/decision_trees.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "sim/run/workers.hpp"

namespace locklab {
namespace {

using Digits = std::array<std::int64_t, 6>;

// Rules in which each digit says which to look at next. The outcome is the sum of the first five.
std::size_t sum_along(const auto& ask) {
  std::int64_t sum = 0;
  for (int step = 0; step < 5; ++step) {
    sum += step % 2 == 0 ? ask(Query{Query::Kind::read, static_cast<std::uint8_t>((sum + step) % 6)})
                         : ask(Query{.kind = Query::Kind::draw, .values = {sum + step}});
  }
  return sum;
}

// Gives how often the rules ran.
int expect_right_sums(DecisionTrees& trees, unsigned seed, int cases) {
  static const std::array<char, 64> kOutcomes{};
  std::mt19937 bits(seed);
  DecisionTrees::Walk walk(trees);
  Digits digits{};
  const auto read = [&](std::uint32_t place) { return digits.at(place); };
  const auto draw = [&](const Query& query) { return digits.at(query.values[0] % 6); };
  int misses = 0;
  for (int count = 0; count < cases; ++count) {
    for (std::int64_t& digit : digits) digit = static_cast<std::int64_t>(bits() % 8);
    const void* known = walk.recall(trees.root_in(0, static_cast<std::int64_t>(bits() % 3)), read, draw);
    if (known == nullptr) {
      ++misses;
      known = &kOutcomes.at(sum_along([&](const Query& query) { return walk.ask(query, read, draw); }));
      walk.learn(known);
    }
    const std::size_t right = sum_along([&](const Query& query) {
      return query.kind == Query::Kind::read ? read(query.subject) : draw(query);
    });
    if (known != &kOutcomes.at(right)) ADD_FAILURE() << "case " << count << " of seed " << seed;
    if (::testing::Test::HasFailure()) break;
  }
  return misses;
}

TEST(DecisionTrees, RunTheRulesOnceForEachCaseUntilTheyAreCleared) {
  DecisionTrees trees(1);
  const int misses = expect_right_sums(trees, 1, 5'000);
  EXPECT_GT(misses, 1'000);
  trees.drop_old_copies();
  EXPECT_EQ(expect_right_sums(trees, 1, 5'000), 0);
  trees.clear();
  EXPECT_EQ(expect_right_sums(trees, 1, 5'000), misses);
}

TEST(DecisionTrees, KeepWhatSeveralThreadsLearnAtOnce) {
  constexpr int kCases = 20'000;
  DecisionTrees trees(1);
  std::atomic<bool> stopped = false;
  run_workers(4, stopped, [&](int worker) { expect_right_sums(trees, worker / 2, kCases); });
  for (const unsigned seed : {0, 1}) EXPECT_EQ(expect_right_sums(trees, seed, kCases), 0);
}

}  // namespace
}  // namespace locklab
