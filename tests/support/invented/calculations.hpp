// A lock with a back door, which opens on a comparison of two expressions of clocks and draws.
#pragma once
#include "tests/support/invented.hpp"
#include "tests/support/invented/dice.hpp"

namespace locklab::testing {

Invention calculation(Dice& dice);

}  // namespace locklab::testing
