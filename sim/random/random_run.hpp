// Turns a tape of random numbers into a run.
#pragma once
#include "sim/random/tape.hpp"
#include "sim/run/trial.hpp"

namespace locklab {

struct Played {
  bool cut = false;  // at the limit on a run's length
  // If the run still awaits something: the part of it after which it went on at one pace.
  std::optional<Suspect> unserved;
};

Run::Dice setup_dice(const Tape& tape);

// Plays until every request has ended, and then lets newcomers come. A request that polls may oversleep, if
// the run's context allows that. A test of liveness is seen through only if its property is among `awaited`;
// see Pace for `hastens`.
Played play(Run& run, const Tape& tape, Properties awaited, bool hastens = true);

}  // namespace locklab
