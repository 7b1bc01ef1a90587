// Follows the chain of `mended_by` until a search of every state shows that a design lacks a run's failure.
#pragma once
#include <map>
#include <mutex>
#include <string>

#include "model/trace/trace.hpp"

namespace locklab {

struct Mend {
  Design design;
  Scenario scenario;          // in which it was judged: the run's property, and the faults that struck
  Verdict verdict{};          // it mends the failure only if this is `holds`
  bool avoids_redis = false;  // a fault struck Redis, which this design does not call
};

// In the order in which they were tried. Only the last may hold.
using Mends = std::vector<Mend>;

// Several threads may use one.
class Mender {
 public:
  // Empty if the run violates nothing, or its design names no built-in design as its mend.
  Mends mends_for(const Trace& run);

 private:
  Mend judge(const Trace& run, const Design& candidate);
  Verdict verdict_on(const Design& candidate, const Scenario& scenario);

  std::mutex mutex_;

  std::map<std::pair<std::string, Settings>, Verdict>
      verdicts_;  // by design and scenario, since a site's chains meet
};

}  // namespace locklab
