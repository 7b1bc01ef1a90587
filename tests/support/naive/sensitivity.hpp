// What a design can tell of times and tokens. The naive checker takes it on trust, to see when a run has come
// back to a state. If it is understated, the checker's verdicts mean nothing.
//
// Besides, a clock reading that the design keeps or stores must be a whole number of ms, or its digits.
#pragma once
#include "model/support/time.hpp"

namespace locklab::testing::naive {

struct Sensitivity {
  Millis horizon{};           // it tells no longer span between two clock readings from one of this length
  Millis period{1};           // it acts alike if all clocks are later by this much
  bool reads_tokens = false;  // it asks more of tokens than their lengths, and which are equal
};

}  // namespace locklab::testing::naive
