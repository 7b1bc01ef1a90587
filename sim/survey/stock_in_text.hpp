// The stocks that a design's text may compare the stock with, on every path, run or not.
#pragma once
#include <set>

#include "model/spec/design.hpp"

namespace locklab {

// Where the stock stays in plain variables and is compared with literals, they are the numbers beside it.
// Where it goes further, they are all the numbers in the text but for times. One step of arithmetic on the
// stock is undone. It goes by lines and names, so it may give too many, and it misses a number that takes
// more to compute.
std::set<int> numbers_beside_stock(const Design& design);

}  // namespace locklab
