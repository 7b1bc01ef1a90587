// A proof for every number of clients, from a search of a few among strangers. docs/checking.md has the
// argument.
//
// Strangers may do to a node whatever the few have been seen to do. The search is repeated until they are
// seen to do nothing new.
#pragma once
#include "sim/check/check.hpp"

namespace locklab::checking {

struct Proof {
  Properties proved;
  std::uint64_t states = 0;
};

// The scenario has as many clients as one violation can involve. It uses at most half of the limit on states.
Proof prove_among_strangers(const Design& design, const Scenario& scenario, const CheckOptions& options);

}  // namespace locklab::checking
