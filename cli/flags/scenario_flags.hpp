// The scenario that a command line asks for.
#pragma once
#include <vector>

#include "cli/parsing/command.hpp"
#include "model/trace/trace.hpp"

namespace locklab::cli {

// `parameters`, and after them a flag for each setting and --scenario.
std::vector<Parameter> with_scenario_flags(std::vector<Parameter> parameters);

// The --scenario file, with the flags laid over it.
Settings given_settings(const Arguments& arguments);

// A fault that --faults names must be able to strike in one of the scenarios. Otherwise it is an InputError.
void require_faults_can_strike(const Arguments& arguments, const std::vector<Scenario>& scenarios);

// The scenario for trying `saved` on another design. That design's defaults count, as its three nodes must
// for Redlock, except where flags had set the value. The faults stay, and so do the properties
// that it has.
Scenario scenario_against(const Trace& saved, const Design& changed);

}  // namespace locklab::cli
