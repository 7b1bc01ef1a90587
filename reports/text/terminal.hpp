// Results as plain text for a terminal. Every text ends with a newline, and holds no control character
// and no broken UTF-8, whatever the design wrote.
#pragma once
#include <string>

#include "reports/text/options.hpp"
#include "sim/run/result.hpp"

namespace locklab {

// The bounds, the verdicts, the first counterexample step by step, and the command that gives it again.
// `result.real`, if set, means that real servers replayed that counterexample too.
std::string result_text(const Result& result, const ReportOptions& options);

// The steps alone, as for a run that violates nothing or that ends in a mistake. Empty if nothing happened.
std::string story_text(const Trace& run, Language language);

}  // namespace locklab
