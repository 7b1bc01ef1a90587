// The shell command that gives a run again.
#pragma once
#include <string>
#include <string_view>

#include "reports/options.hpp"
#include "sim/result.hpp"

namespace locklab {

// One word for a shell, printable whatever its bytes are.
std::string shell_quoted(std::string_view word);

// Replays the trace file if there is one. Otherwise it repeats the search, and saves the trace.
std::string reproducing_command(const Trace& run, const Result& result, const ReportOptions& options);

}  // namespace locklab
