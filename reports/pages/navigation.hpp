// The links from a counterexample to the other pages of its site.
#pragma once
#include <span>

#include "reports/pages/ladder.hpp"
#include "sim/studies/mend.hpp"

namespace locklab {

// With no rungs, the site's index is the matrix alone.
std::string site_links(const Design& design, const Mends& mends, std::span<const Rung> ladder);

}  // namespace locklab
