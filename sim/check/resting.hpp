// The states from which the test of stuck must be begun.
//
// A run that keeps somebody waiting for ever comes to a state in which each request has ended, waits with no
// limit, or goes round a loop of its code. Any other state can be passed over.
#pragma once
#include "sim/check/breadth_first_search.hpp"

namespace locklab::checking {

// Those of `states`.
std::vector<StateId> resting_states(BreadthFirstSearch& search, std::vector<StateId> states,
                                    int request_slots);

}  // namespace locklab::checking
