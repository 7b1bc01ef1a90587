// Turns a tape of random numbers into a run.
#pragma once
#include "sim/run.hpp"
#include "sim/tape.hpp"

namespace locklab {

// Plays until every request has ended, and then gives a newcomer its turn.
// Gives false if the run was cut at the limit on its length.
bool play(Run& run, const Tape& tape);

}  // namespace locklab
