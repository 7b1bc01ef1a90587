// Shell commands that make a search, or give a run again.
#pragma once
#include <string>
#include <string_view>

#include "reports/text/options.hpp"
#include "sim/run/result.hpp"

namespace locklab {

// One word for a shell, printable whatever its bytes are.
std::string shell_quoted(std::string_view word);

std::string shell_line(const std::vector<std::string>& words);

// "locklab VERB DESIGN", with the fewest flags that make `scenario`.
std::string scenario_command(std::string_view verb, const Design& design, const Scenario& scenario);

// Replays the trace file if there is one. Otherwise it repeats the search, and saves the trace.
std::string reproducing_command(const Trace& run, const Result& result, const ReportOptions& options);

}  // namespace locklab
