// How one pass of the search sees the world.
#pragma once
#include <set>

#include "model/support/approximation.hpp"
#include "sim/check/check.hpp"

namespace locklab::checking {

struct Precision {
  Reductions reductions;
  Millis horizon{};            // see Zone::elapse
  bool scripts = false;        // it matters which scripts a server has loaded
  bool waits = false;          // it matters what a connection has written
  bool oversleeps = true;      // see Approximation
  std::set<int> exact_sleeps;  // likewise
  Estimates estimates;
  std::shared_ptr<const std::set<StrangersWrite>> strangers;  // see Approximation
  std::shared_ptr<const OutsidersKeys> outsiders;             // likewise
  std::set<int> busy_calls;    // the lines whose calls have turned out not to be idle
  bool merges_gently = false;  // see Store::merge_gently
  bool subsumes = true;        // a zone may stand for those that it includes, also in a graph for liveness
};

// That of the first pass: each reduction that the options allow, and that fits the design.
Precision coarsest_precision(const Design& design, const Scenario& scenario, const CheckOptions& options);

}  // namespace locklab::checking
