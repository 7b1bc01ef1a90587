// A run as a bash script that needs only Redis and redis-cli (docs/sentinel-and-scripts.md).
#pragma once
#include <string>

#include "model/support/language.hpp"
#include "model/trace/trace.hpp"

namespace locklab {

// `run` has its events. Throws an InputError that names what a script cannot express.
std::string script_text(const Trace& run, Language language);

}  // namespace locklab
