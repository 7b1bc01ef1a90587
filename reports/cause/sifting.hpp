// Keeps the factors without which the violation would not have happened.
#pragma once
#include "reports/cause/factor.hpp"
#include "sim/run/counterfactual.hpp"

namespace locklab {

// The run without the factor. It is empty for one that cannot be taken out.
Alteration without(const Factor& factor, const Trace& run, const Counterfactuals& trials);

Factors sift(const Factors& candidates, const Trace& run, Counterfactuals& trials);

// For a run that cannot be tried again: every fault, and the first plausible factor of each other kind.
Factors sift_untried(Factors candidates);

}  // namespace locklab
