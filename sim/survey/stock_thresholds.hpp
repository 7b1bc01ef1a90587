// The stocks at which a design changes its ways, as one does that skips its lock while there is plenty.
#pragma once
#include <vector>

#include "model/spec/design.hpp"

namespace locklab {

// Found by bisecting the stock of a lone request, so one that matters only among rivals is missed. With each
// come those from which the scenario's requests sell their way down to it.
std::vector<int> stock_thresholds(const Design& design, const Scenario& scenario);

}  // namespace locklab
