// The stocks at which a design changes its ways, as one does that skips its lock while there is plenty.
#pragma once
#include <vector>

#include "model/spec/design.hpp"

namespace locklab {

// Found in the design's text, and by bisecting the stock for where seeded runs of the scenario go otherwise.
// With each comes the one from which the scenario's requests sell their way down to it.
std::vector<int> stock_thresholds(const Design& design, const Scenario& scenario);

}  // namespace locklab
