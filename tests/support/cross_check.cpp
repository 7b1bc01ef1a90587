#include "tests/support/cross_check.hpp"

#include <fmt/core.h>

#include "sim/random_search.hpp"
#include "sim/replay.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

bool replays(const Trace& trace) {
  try {
    return replay(trace).trace.property == trace.property;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

CrossCheck cross_check(const Invention& invention, Effort effort) {
  const Design design = design_of(invention.source);
  const Scenario scenario = scenario_of(design, invention.flags);
  CrossCheck outcome;
  Scenario proved = scenario;
  proved.properties = {};
  for (const Finding& finding : check(design, scenario, {.max_states = effort.states}).findings) {
    ++outcome.verdicts[finding.verdict];
    if (finding.verdict == Verdict::holds) proved.properties.add(finding.property);
    if (finding.counterexample && !replays(*finding.counterexample))
      outcome.disagreements.push_back(fmt::format("{} does not replay", name(finding.property)));
  }
  if (proved.properties.empty()) return outcome;

  const auto compare = [&](const Result& second, std::string_view by) {
    for (const Finding& finding : second.findings) {
      outcome.compared_unreduced += finding.verdict == Verdict::holds ? 1 : 0;
      if (finding.verdict == Verdict::violated)
        outcome.disagreements.push_back(
            fmt::format("{} holds, but {} violates it", name(finding.property), by));
    }
  };
  compare(random_search(design, proved, {.runs = effort.runs}), "a random run");
  const Reductions fewest{.symmetry = false, .partial_order = false, .abstraction = false};
  compare(check(design, proved, {.max_states = effort.states, .reductions = fewest}), "an unreduced search");
  return outcome;
}

}  // namespace locklab::testing
