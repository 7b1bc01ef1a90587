// Runs the program alone with no fault, to see that it keeps the contract and to learn its habits.
#pragma once
#include "real/probe/director.hpp"

namespace locklab::probe {

// Throws an InputError with the end of the program's output. The scenario's lease becomes the longest TTL
// that the program holds, if that is longer or the lease was not given.
Subject rehearse(const Design& design, Scenario scenario, bool lease_is_given, real::NodePool& pool);

}  // namespace locklab::probe
