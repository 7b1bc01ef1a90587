// The page of one run: a single HTML file that needs no network, in both languages.
#pragma once
#include <string>

#include "reports/options.hpp"
#include "sim/result.hpp"

namespace locklab {

// `run` has its events, and need not violate anything. `result` is the search or the replay that gave it;
// `result.real`, if set, means that real servers replayed `run`. The page opens in `options.language`.
std::string run_page(const Trace& run, const Result& result, const ReportOptions& options);

}  // namespace locklab
