// Property-based search: many random schedules, and the shrunk counterexample of each violated property.
// The result depends on the design, the scenario, `runs` and `seed`, and never on `jobs`.
#pragma once
#include <cstdint>
#include <functional>

#include "sim/result.hpp"
#include "sim/witness.hpp"

namespace locklab {

struct SearchOptions {
  std::uint64_t runs = 20'000;
  std::uint64_t seed = 1;
  int jobs = 1;
  // If set, a witness sees every run, and then each counterexample. What it throws ends the search.
  WitnessFactory witness;
  // Told now and then, by one thread at a time, how many runs are done.
  std::function<void(std::uint64_t)> progress;
};

// Throws MistakenRun if the design has a mistake.
Result random_search(const Design& design, const Scenario& scenario, const SearchOptions& options);

}  // namespace locklab
