// Judges liveness on a single run, by giving the waiter every chance.
//
// The run goes on in a fixed and fair way. Long waits carry it past every TTL and stored deadline, and
// between them the waiter tries again at its own pace. If that does not serve it, nothing is taken to.
#pragma once
#include <cstdint>

#include "sim/run.hpp"

namespace locklab {

enum class Patience : std::uint8_t {
  served,
  never_served,  // the run has been told to give_up()
  undecided,     // clients were so busy that time could not reach the last deadline
};

// The run's world must await something.
Patience wait_out(Run& run);

}  // namespace locklab
