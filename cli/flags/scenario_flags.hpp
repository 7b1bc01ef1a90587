// The scenario that a command line asks for.
#pragma once
#include <vector>

#include "cli/parsing/command.hpp"
#include "model/trace/trace.hpp"

namespace locklab::cli {

// `parameters`, and after them a flag for each setting and --scenario. Tab offers what the driver has.
// `own_defaults` are for the help.
std::vector<Parameter> with_scenario_flags(std::vector<Parameter> parameters, Driver driver = Driver::model,
                                           const Settings& own_defaults = {});

// The --scenario file, with the flags laid over it.
Settings given_settings(const Arguments& arguments);

// A fault that --faults names must be able to strike in one of the scenarios. Otherwise it is an InputError.
void require_faults_can_strike(const Arguments& arguments, const std::vector<Scenario>& scenarios);

}  // namespace locklab::cli
