// Verdicts for every number of clients (docs/checking.md).
#pragma once
#include "sim/check/check.hpp"

namespace locklab {

// A violation has the fewest clients that it takes. A property with neither a proof nor a violation is
// unknown, and says how many were covered before the limits were reached. Those are for all its searches
// together.
Result check_any_clients(const Design& design, const Scenario& scenario, const CheckOptions& options = {});

}  // namespace locklab
