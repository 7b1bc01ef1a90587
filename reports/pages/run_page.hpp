// The page of one run: a single HTML file that needs no network, in both languages.
#pragma once
#include <string>

#include "reports/text/options.hpp"
#include "reports/text/summary.hpp"
#include "sim/run/result.hpp"
#include "sim/studies/mend.hpp"

namespace locklab {

// `run` has its events, and need not violate anything. `result` is the search or the replay that gave it;
// `result.real`, if set, means that real servers replayed `run`. The page opens in `options.language`.
// `preface` is markup that stands above the run.
std::string run_page(const Trace& run, const Result& result, const ReportOptions& options,
                     const Mends& mends = {}, const std::string& preface = "");

// The bounds of the search. An exhaustive search also says what holds, and how far that goes.
std::vector<Fact> page_facts(const Result& result);

// The page's timeline, as a file of its own.
std::string run_svg(const Trace& run, Language language);

}  // namespace locklab
