// The ages at which a design changes its behaviour, found by experiment.
//
// A TTL shows in a command, but `now() - stored > 60000` shows nowhere. So requests are paused at each of
// their first steps, and the length of the pause is bisected for where they then act otherwise. That sees a
// comparison however it is written, and also in a script. It misses those that only other faults lead to.
#pragma once
#include <set>

#include "model/spec/design.hpp"

namespace locklab {

// The end of a sleep is no threshold. Throws OutOfInstructions.
std::set<Millis> find_thresholds(const Design& design, const Scenario& scenario);

}  // namespace locklab
