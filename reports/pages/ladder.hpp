// The demo: designs in the order in which each mends the one before, and then their matrix.
#pragma once
#include <span>
#include <string>

#include "model/support/language.hpp"
#include "sim/studies/matrix.hpp"

namespace locklab {

// A design, and the search that shows its flaw.
struct Rung {
  Result result;
  std::string page;  // the file name of its first counterexample's page, beside the index; or empty
};

// The terminal's lines for the last of `climbed`, so that the demo can print each rung as it is done.
std::string rung_text(std::span<const Rung> climbed, Language language);

// The terminal's line of totals.
std::string ladder_summary(std::span<const Rung> rungs, Language language);

// index.html.
std::string ladder_page(std::span<const Rung> rungs, const Matrix& matrix, Language language);

}  // namespace locklab
