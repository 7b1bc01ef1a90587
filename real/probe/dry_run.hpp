// Runs the program alone with no fault, to see that it keeps the contract and to profile it.
#pragma once
#include "real/probe/scheduler.hpp"

namespace locklab::probe {

// Throws an InputError with the end of the program's output. The scenario's lease becomes the longest TTL
// that the program holds, if that is longer or the lease was not given.
Subject dry_run(const Design& design, Scenario scenario, bool lease_is_given, real::ServerPool& pool);

}  // namespace locklab::probe
