// The limits and reductions of an exhaustive search, as flags.
#pragma once
#include <vector>

#include "cli/parsing/command.hpp"
#include "sim/check/check.hpp"

namespace locklab::cli {

// `parameters`, and after them --max-states, --time-limit, --max-memory and --no-reduce. The help shows
// `defaults`.
std::vector<Parameter> with_check_flags(std::vector<Parameter> parameters, const CheckOptions& defaults = {});

// `defaults`, with those flags and --jobs laid over them.
CheckOptions check_options(const Arguments& arguments, CheckOptions defaults = {});

}  // namespace locklab::cli
