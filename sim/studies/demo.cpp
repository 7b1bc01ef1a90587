#include "sim/studies/demo.hpp"

#include "sim/random/random_search.hpp"

namespace locklab {
namespace {

// Mostly enough for a violation that is known to be there.
constexpr std::uint64_t kFewRuns = 2'000;

// The first violation that the design claims. One that claims none is searched in its own scenario.
Scenario flawed_scenario(const Design& design) {
  const Claim* claim = claim_of_lesson(design);
  if (claim == nullptr) return scenario_for(design);
  return claimed_scenario(design, {claim->settings, claim->violated});
}

}  // namespace

Result find_flaw(const Design& design, int threads) {
  const Scenario scenario = flawed_scenario(design);
  Result result = random_search(design, scenario, {.runs = kFewRuns, .jobs = threads});
  if (std::ranges::count(result.findings, Verdict::not_found, &Finding::verdict) > 0)
    result = random_search(design, scenario, {.jobs = threads});
  return result;
}

}  // namespace locklab
