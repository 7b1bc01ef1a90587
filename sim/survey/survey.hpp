// Fits what nobody has set in a scenario to the times that a design really uses.
//
// The times come from seeded runs, with and without faults, and from sim/survey/thresholds.hpp. They do not
// depend on the scenario's faults or properties. A time on a path that none of those runs takes is missed.
#pragma once
#include "model/spec/design.hpp"

namespace locklab {

// Fills in `durations` and `lease_is_read`, with `any_jump` the jumps, and with `any_stock` the larger
// stocks. A scenario that has been fitted stays as it is.
Scenario fit_to_design(const Design& design, Scenario scenario);

// Whether an exhaustive search, or what is said of it, has any use for that.
bool needs_survey(const Design& design, const Scenario& scenario);
// Whether its verdicts depend on that.
bool survey_widens_search(const Design& design, const Scenario& scenario);

}  // namespace locklab
