// Cross-checks `check` on many invented designs. Usage: invented_benchmark [COUNT [FIRST_SEED]]
// With a count of 1 it prints the design too.
#include <fmt/core.h>

#include <span>

#include "tests/support/cross_check.hpp"

int main(int argc, char** argv) {
  using namespace locklab;
  using namespace locklab::testing;
  const std::span arguments(argv, argc);
  const int count = argc > 1 ? std::stoi(arguments[1]) : 2'000;
  const int first = argc > 2 ? std::stoi(arguments[2]) : 1;
  CrossCheck total;
  for (int seed = first; seed < first + count; ++seed) {
    const Invention invention = invent(seed);
    std::string flags;
    for (const auto& [flag, value] : invention.flags) flags += fmt::format(" --{} {}", flag, value);
    if (count == 1) fmt::print("--{}\n{}", flags, invention.source);
    const CrossCheck one = cross_check(invention, {.states = 10'000, .runs = 1'000});
    for (const auto& [verdict, times] : one.verdicts) total.verdicts[verdict] += times;
    total.compared_unreduced += one.compared_unreduced;
    for (const std::string& line : one.disagreements) {
      fmt::print(stderr, "seed {},{}: {}\n", seed, flags, total.disagreements.emplace_back(line));
    }
  }
  fmt::print(
      "-- {} designs: {} holds ({} again with no reductions), {} violated, {} unknown, {} disagreements\n",
      count, total.verdicts[Verdict::holds], total.compared_unreduced, total.verdicts[Verdict::violated],
      total.verdicts[Verdict::unknown], total.disagreements.size());
  return total.disagreements.empty() ? 0 : 1;
}
