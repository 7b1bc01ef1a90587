#include "model/servers/redis/scripts/script_memo.hpp"

#include <gtest/gtest.h>

#include <random>

namespace locklab::testing {
namespace {

// It stands for a script that counts until it is told 0, and takes a digest if it is told 3.
ScriptMemo::Outcome count_until_zero(const lua51::Input& input) {
  std::int64_t sum = std::ssize(input.keys);
  for (std::int64_t told = 1; told != 0; sum += told) {
    told =
        input.call({"NEXT", input.arguments.empty() ? "" : input.arguments[0], std::to_string(sum)}).number;
    if (told == 3) input.digest("text");
  }
  return {Reply::integer(sum), 7 * sum};
}

TEST(ScriptMemo, ARunIsWhatTheScriptItselfWouldDoButMostlyRunsNoLua) {
  constexpr int kRuns = 5'000;
  const Words words{"a", "a"};
  ScriptMemo memo;
  int interpreted = 0;
  for (unsigned seed = 0; seed < kRuns; ++seed) {
    const auto play = [&](const ScriptMemo::Interpreter& runner) {
      std::mt19937 numbers(seed);
      std::vector<Words> heard;
      const std::size_t keys = numbers() % 3;
      const ScriptMemo::Outcome outcome = runner({
          .keys = std::span(words).first(keys),
          .arguments = std::span(words).subspan(keys),
          .call =
              [&](const Words& call) {
                heard.push_back(call);
                return Reply::integer(numbers() % 4 == 0 ? 1 + numbers() % 3 : 0);
              },
          .digest = [&](std::string_view text) { return heard.emplace_back(1, std::string(text)).front(); },
      });
      return std::tuple(heard, outcome.reply.number, outcome.instructions);
    };
    const auto counted = [&](const lua51::Input& input) {
      ++interpreted;
      return count_until_zero(input);
    };
    ASSERT_EQ(play([&](const lua51::Input& input) { return memo.run(input, counted); }),
              play(count_until_zero))
        << seed;
  }
  EXPECT_LT(interpreted, kRuns / 5);
}

}  // namespace
}  // namespace locklab::testing
