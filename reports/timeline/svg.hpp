// Draws a chart as one SVG element that carries its own style, and needs neither a script nor a browser.
//
// It has its labels in every language, and shows those of the nearest `data-lang` around it, or English.
// The column of line N of the story has `data-line="N"`, and the lanes' names are the group "names".
#pragma once
#include <string>

#include "reports/timeline/chart.hpp"

namespace locklab::chart {

// A picture that stands alone is given its `language`.
std::string svg(const Chart& chart, std::optional<Language> language = {});

}  // namespace locklab::chart
