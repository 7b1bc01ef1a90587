// Follows the chain of `mended_by` until a search of every state shows that a design lacks a run's failure.
#pragma once
#include <map>
#include <string>

#include "model/trace/trace.hpp"
#include "reports/mend.hpp"

namespace locklab::cli {

class Mender {
 public:
  // Empty if the run violates nothing, or its design names no built-in design as its mend.
  Mends mends_for(const Trace& run);

 private:
  Mend judge(const Trace& run, const Design& candidate);

  std::map<std::string, Verdict> verdicts_;  // by the command that gives them, since a site's chains meet
};

}  // namespace locklab::cli
