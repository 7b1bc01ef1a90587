// The demo, for programs (docs/reports.md).
#pragma once
#include "reports/pages/ladder.hpp"

namespace locklab {

// `matrix` is null if the demo ended early.
std::string demo_json(const std::vector<Rung>& rungs, const Matrix* matrix, const RealStats& real);

}  // namespace locklab
