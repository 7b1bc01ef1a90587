// What was found out about the designs that are said to mend a run's failure.
#pragma once
#include <vector>

#include "model/spec/design.hpp"

namespace locklab {

struct Mend {
  Design design;
  Scenario scenario;          // in which it was judged: the run's property, and the faults that struck
  Verdict verdict{};          // it mends the failure only if this is `holds`
  bool avoids_redis = false;  // a fault struck Redis, which this design does not call
};

// In the order in which they were tried. Only the last may hold.
using Mends = std::vector<Mend>;

}  // namespace locklab
