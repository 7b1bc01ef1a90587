// A built-in design with a slip or two in it: a line dropped, a comparison flipped, a constant changed, or
// two lines swapped. The result loads, and keeps of its `design` table only the counts that it needs, as
// flags.
#pragma once
#include "tests/support/invented.hpp"
#include "tests/support/invented/dice.hpp"

namespace locklab::testing {

Invention mutant(Dice& dice);

}  // namespace locklab::testing
