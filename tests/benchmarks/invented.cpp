// Cross-checks `check` on many invented designs. Usage: invented_benchmark [COUNT [FIRST_SEED]]
//
// A seed's outcome depends on no other's, so processes can share a range: `2500 1` and `2500 2501`.
// With a count of 1 it prints the design too, as a file that locklab can read.
#include <fmt/core.h>

#include <cstdio>
#include <ctime>
#include <span>

#include "tests/support/cross_check.hpp"

namespace {

using namespace locklab;
using namespace locklab::testing;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void print_totals(int designs, CrossCheck& total) {
  fmt::print(
      "-- {} designs in {:.0f} s of CPU. check: {} holds, {} violated, {} unknown, of which the naive "
      "checker found {} violated\n",
      designs, cpu_seconds(), total.verdicts[Verdict::holds], total.verdicts[Verdict::violated],
      total.verdicts[Verdict::unknown], total.missed.size());
  for (const auto& [opinion, comparison] : total.comparisons) {
    fmt::print("--   {}: {} agree, {} undecided, {} disagree\n", name(opinion), comparison.agreed,
               comparison.undecided, comparison.conflicts.size());
  }
}

}  // namespace

int main(int argc, char** argv) {
  constexpr int kProgressEvery = 100;
  const std::span arguments(argv, argc);
  const int count = argc > 1 ? std::stoi(arguments[1]) : 5'000;
  const int first = argc > 2 ? std::stoi(arguments[2]) : 1;
  CrossCheck total;
  for (int done = 1; done <= count; ++done) {
    const int seed = first + done - 1;
    const auto [invention, outcome] = cross_check_seed(seed, {.most_clients = 6});
    if (count == 1) fmt::print("{}--{}\n", invention.source, flags_text(invention.flags));
    for (const std::string& line : outcome.conflicts())
      fmt::print("-- seed {} DISAGREES on {}\n", seed, line);
    for (const std::string& line : outcome.missed) fmt::print("-- seed {} is unknown on {}\n", seed, line);
    total += outcome;
    if (done % kProgressEvery == 0 && done < count)
      fmt::print("-- {} of {}, {:.0f} s of CPU, {} disagreements\n", done, count, cpu_seconds(),
                 total.conflicts().size());
    std::fflush(stdout);
  }
  print_totals(count, total);
  return total.conflicts().empty() ? 0 : 1;
}
