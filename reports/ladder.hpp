// The demo: designs in the order in which each mends the one before.
#pragma once
#include <span>
#include <string>

#include "reports/language.hpp"
#include "sim/result.hpp"

namespace locklab {

// One search. Neighbouring rungs of one design, such as one that it survives and one that breaks it, are
// shown together.
struct Rung {
  Result result;
  std::string page;  // the file name of its first counterexample's page, beside the index; or empty
};

// The terminal's lines for the last of `climbed`, so that the demo can print each rung as it is done.
std::string rung_text(std::span<const Rung> climbed, Language language);

// The terminal's last lines: the totals, and the file to open.
std::string ladder_summary(std::span<const Rung> rungs, const std::string& index_file, Language language);

// index.html.
std::string ladder_page(std::span<const Rung> rungs, Language language);

}  // namespace locklab
