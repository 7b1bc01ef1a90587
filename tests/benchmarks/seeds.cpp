// How surely random search finds each violated cell of the oracle's table: in how many of its runs, at the
// least, over many seeds. Usage: seeds_benchmark [SEEDS]
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "sim/random_run.hpp"
#include "sim/random_search.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

std::map<Property, int> count_violations(Stage& stage, std::uint64_t seed) {
  std::map<Property, int> counts;
  for (std::uint64_t number = 0; number < SearchOptions{}.runs; ++number) {
    stage.programs.trim();
    Run run(stage);
    play(run, tape_of(seed, number));
    for (const Property property : kProperties) counts[property] += run.violated().has(property) ? 1 : 0;
  }
  return counts;
}

int compare_with_oracle(int seeds) {
  std::multimap<int, std::string> rarest;
  int wrong = 0;
  for (const OracleCell& cell : oracle_cells()) {
    const Design design = built_in(cell.design);
    Stage stage(design, scenario_of(design, {{"faults", cell.fault}}));
    std::map<Property, std::vector<int>> by_seed;
    const bool any_violated = std::ranges::any_of(cell.violated, [](const auto& row) { return row.second; });
    for (int seed = 1; seed <= (any_violated ? seeds : 1); ++seed) {
      for (const auto& [property, count] : count_violations(stage, seed)) by_seed[property].push_back(count);
    }
    for (const auto& [property, violated] : cell.violated) {
      const auto [fewest, most] = std::ranges::minmax(by_seed[property]);
      const std::string row = fmt::format("{} {} {}", cell.design, cell.fault, name(property));
      if (violated) rarest.emplace(fewest, row);
      if (violated ? fewest > 0 : most == 0) continue;
      ++wrong;
      fmt::print("WRONG {}: in {} to {} runs\n", row, fewest, most);
    }
  }
  fmt::print("{} violated rows, {} seeds, {} rows wrong. The rarest, in runs of the worst seed:\n",
             rarest.size(), seeds, wrong);
  auto row = rarest.begin();
  for (int shown = 0; shown < 8; ++shown, ++row) fmt::print("{:6} {}\n", row->first, row->second);
  return wrong == 0 ? 0 : 1;
}

}  // namespace
}  // namespace locklab::testing

int main(int argc, char** argv) {
  const std::span arguments(argv, argc);
  return locklab::testing::compare_with_oracle(argc > 1 ? std::stoi(arguments[1]) : 20);
}
