// The states in which a newcomer may have to be tried.
//
// A lock that is stuck stays stuck. So a state can be passed over if a request is sure to move on from it,
// since the newcomer is then tried later.
#pragma once
#include "sim/check/explorer.hpp"

namespace locklab::checking {

struct RestingStates {
  std::vector<StateId> still;    // every request has ended, or waits with no limit
  std::vector<StateId> looping;  // or is in a loop, which it may or may not get out of
};

// Of the stored states from `first` on.
RestingStates resting_states(Explorer& explorer, StateId first, int request_slots);

}  // namespace locklab::checking
