// What it takes to get the lock on an idle system, by which --recovery judges a newcomer.
#pragma once
#include "model/world/world.hpp"

namespace locklab {

// None if the scenario does not bound recovery, or if a request can fail or try without end even there.
std::optional<IdleCost> measure_idle_cost(const Design& design, const Scenario& scenario);

}  // namespace locklab
