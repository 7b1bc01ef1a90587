// The search that shows the flaw of one design of the ladder.
#pragma once
#include "sim/run/result.hpp"

namespace locklab {

// It always gives the same runs.
Result find_flaw(const Design& design, int threads);

}  // namespace locklab
