// A design put together from parts. Most of its parts are the usual, sound ones, so that the few odd ones
// decide its verdicts.
#pragma once
#include "tests/support/invented.hpp"
#include "tests/support/invented/dice.hpp"

namespace locklab::testing {

Invention assembled(Dice& dice);

}  // namespace locklab::testing
