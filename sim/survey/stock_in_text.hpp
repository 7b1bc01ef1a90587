// The numbers that a design's text may compare the stock with, on every path, run or not.
#pragma once
#include <set>

#include "model/spec/design.hpp"

namespace locklab {

// Those that stand beside the stock, or beside a name that is assigned from it. If it is also handed to a
// function or a server, or returned, then all that the design or its scripts compare anything with. It goes
// by lines and names, so it may give too many, and it misses a number that the design computes.
std::set<int> numbers_beside_stock(const Design& design);

}  // namespace locklab
