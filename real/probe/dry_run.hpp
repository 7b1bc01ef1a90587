// Runs the program alone with no fault, to see that it keeps the contract and to learn how it goes.
#pragma once
#include "real/probe/subject.hpp"
#include "real/replay/server_pool.hpp"

namespace locklab::probe {

// The subject's scenario has the program's own lease and work, and its program has its lock's keys. A program
// that breaks the contract is an InputError.
Subject dry_run(const Design& design, const Scenario& scenario, bool lease_is_given, real::ServerPool& pool);

}  // namespace locklab::probe
