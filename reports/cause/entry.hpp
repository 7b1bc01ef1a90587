// Why a client got in beside another, where no key's fate explains it.
#pragma once
#include "reports/cause/factor.hpp"
#include "sim/run/counterfactual.hpp"

namespace locklab {

// `entry` is the event of the one too many. It gives a failed call that a holder passed over; or else the
// last answer without which the entrant would have stayed out, and an outsider's write that was needed for
// that.
Factors entry_factors(const Trace& run, const KeyHistory& history, Counterfactuals& trials,
                      std::size_t entry);

}  // namespace locklab
