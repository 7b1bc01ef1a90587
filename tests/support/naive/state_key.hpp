// When two worlds, each at its own time, are one state. Without this a run would never come back to a state,
// since clocks and the counts in tokens only grow.
//
// Times are taken from now, and a gap between old clock readings counts only up to the design's horizon. A
// maker's tokens are numbered in their order, unless the design reads them. Clients keep their names.
#pragma once
#include <string>

#include "model/world/pack.hpp"
#include "model/world/state.hpp"
#include "tests/support/naive/processes.hpp"
#include "tests/support/naive/sensitivity.hpp"

namespace locklab::testing::naive {

class StateKeys {
 public:
  StateKeys(const Design& design, const Scenario& scenario, Sensitivity sensitivity,
            const Processes& processes);

  // It lasts until the next call.
  const std::string& key_of(const State& state, Instant now);

 private:
  void put_readings(Instant now);
  void put_tokens();

  Sensitivity sensitivity_;
  bool reads_wall_clock_;
  const Processes& processes_;

  // Kept for their memory.
  State state_;
  Packed packed_;
  Blanks blanks_;
};

}  // namespace locklab::testing::naive
