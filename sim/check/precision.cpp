#include "sim/check/precision.hpp"

#include "model/spec/sights.hpp"

namespace locklab::checking {

Precision coarsest_precision(const Design& design, const Scenario& scenario, const CheckOptions& options) {
  Precision precision{options.reductions};
  Reductions& reductions = precision.reductions;
  // A graph is for people, who should see each value.
  if (reductions.estimates && !options.graph) precision.estimates.level = Estimates::Level::all;
  const Sights sights = sights_of(design, scenario);
  // Such an invariant tells clients apart, and sees steps that no other client can.
  reductions.symmetry = reductions.symmetry && reductions.tokens && !sights.meets(kSightsOfRequests);
  reductions.partial_order = reductions.partial_order && sights.empty();
  // On one node they are too rare to pay for the new start that a wrong guess costs.
  reductions.idle_calls = reductions.idle_calls && reductions.partial_order && reductions.tokens &&
                          scenario.nodes > 1 && !scenario.properties.has(Property::invariant) &&
                          !scenario.recovery;
  return precision;
}

}  // namespace locklab::checking
