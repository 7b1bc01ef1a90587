// The part of a run's page that shows the design which mends its failure, and the lines that differ.
#pragma once
#include <string>

#include "model/trace/trace.hpp"
#include "sim/studies/mend.hpp"

namespace locklab {

// Empty if `mends` is.
std::string mend_section(const Trace& run, const Mends& mends);

}  // namespace locklab
