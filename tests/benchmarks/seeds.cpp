// How surely random search finds each violated cell of the oracle's table: by which of its runs, at the
// latest, over many seeds. Usage: seeds_benchmark [SEEDS]
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "sim/random/random_search.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

// One more than the default number of runs, if those do not find it.
std::uint64_t runs_to_find(const Design& design, Scenario scenario, std::uint64_t seed, Property property) {
  scenario.properties = {property};
  for (std::uint64_t runs = 20; runs <= SearchOptions{}.runs; runs *= 10) {
    const Sweep swept = sweep(design, scenario, {.runs = runs, .seed = seed});
    if (swept.violations.contains(property)) return *swept.violations.at(property).begin() + 1;
    if (swept.unserved.contains(property)) return *swept.unserved.at(property).begin() + 1;
  }
  return SearchOptions{}.runs + 1;
}

int compare_with_oracle(int seeds) {
  std::multimap<std::uint64_t, std::string, std::greater<>> latest;
  for (const OracleCell& cell : oracle_cells()) {
    const Design design = built_in(cell.design);
    const Scenario scenario = scenario_of(design, cell.flags());
    for (const auto& [property, violated] : cell.violated) {
      std::uint64_t most = 0;
      for (int seed = 1; seed <= seeds && violated; ++seed)
        most = std::max(most, runs_to_find(design, scenario, seed, property));
      if (violated) latest.emplace(most, fmt::format("{} {} {}", cell.design, cell.fault, name(property)));
    }
  }
  const auto missed = std::distance(latest.begin(), latest.lower_bound(SearchOptions{}.runs));
  fmt::print("{} violated rows, {} seeds, {} rows missed. The most runs that a seed needed:\n", latest.size(),
             seeds, missed);
  auto row = latest.begin();
  for (int shown = 0; shown < 5; ++shown, ++row) fmt::print("{:6} {}\n", row->first, row->second);
  return missed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace locklab::testing

int main(int argc, char** argv) {
  const std::span arguments(argv, argc);
  return locklab::testing::compare_with_oracle(argc > 1 ? std::stoi(arguments[1]) : 20);
}
