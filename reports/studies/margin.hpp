// What `margin` found, as text and as JSON.
#pragma once
#include <string>

#include "reports/text/options.hpp"
#include "sim/studies/margin.hpp"
#include "sim/studies/mend.hpp"

namespace locklab {

// The answer, the values that were checked and what is assumed of the others; then `shown`, which is the
// result of margin.shown() with whatever real servers said of it.
std::string margin_text(const Margin& margin, const Result& shown, const ReportOptions& options);

// A chart of the values that were checked, and then the first counterexample of `shown`, if it has one.
std::string margin_page(const Margin& margin, const Result& shown, const ReportOptions& options,
                        const Mends& mends);

// One JSON object and a newline.
std::string margin_json(const Margin& margin, const Result& shown);

}  // namespace locklab
