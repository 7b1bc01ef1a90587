// Draws a chart as one SVG element.
//
// For a page it has its labels in every language, a "column" for each line of the story, and the lanes' names
// in the group "names". The page must have timeline.css.
#pragma once
#include <string>

#include "reports/timeline/chart.hpp"

namespace locklab::chart {

// A picture that stands alone is given its `language`. It carries its style, and needs no browser.
std::string svg(const Chart& chart, std::optional<Language> language = {});

// That style.
std::string plain_style();

}  // namespace locklab::chart
