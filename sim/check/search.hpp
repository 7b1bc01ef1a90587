// The exhaustive search of one scenario, with the one stock that it names.
#pragma once
#include "sim/check/check.hpp"

namespace locklab::checking {

// Throws MistakenRun if the design has a mistake.
Result search(const Design& design, const Scenario& scenario, const CheckOptions& options);

}  // namespace locklab::checking
