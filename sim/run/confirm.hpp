// Turns what a search has seen into a counterexample, or rejects it. A search may let requests oversleep, and
// may only suspect a loop; a counterexample has exact sleeps, and a loop that is known to repeat.
#pragma once
#include <set>

#include "sim/run/conformance_check.hpp"
#include "sim/run/trial.hpp"

namespace locklab {

// How far a run is followed in search of a loop: as a rule, and where a verdict hangs on it.
inline constexpr std::size_t kShortLassoSearch = 250;
inline constexpr std::size_t kLongLassoSearch = 40'000;

// All of it throws MistakenRun if the design's code fails in a run with exact sleeps.
class Confirmer {
 public:
  struct Outcome {
    std::optional<Suspect> exact;  // it violates the property, with no oversleep
    ShrinkCost cost{};
    bool undecided = false;  // see LassoSearch
  };

  // The design must outlive it.
  Confirmer(const Design& design, const Scenario& scenario);

  Outcome confirm(const Suspect& suspect, Property property);
  // The easiest to read that can be made of a suspect that confirm() accepts.
  Outcome simplify(const Suspect& suspect, Property property);
  // Of a suspect that is exact.
  Trace trace(const Suspect& exact, Property property, ConformanceCheck* conformance = nullptr);

  // For a schedule that ends in a mistake. It returns if the mistake needs oversleep, or does not happen.
  void report_mistake(const Schedule& schedule);
  // The lines of the sleeps that the schedule oversleeps.
  std::set<int> overslept_lines(const Schedule& schedule);

 private:
  Schedule follow_exactly(const Schedule& schedule, std::optional<Property> goal, bool polling);

  const Design& design_;
  Trial exact_;
  Trial oversleeping_;
};

}  // namespace locklab
