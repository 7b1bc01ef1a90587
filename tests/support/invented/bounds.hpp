// The scenario of an invented design.
#pragma once
#include "tests/support/invented.hpp"
#include "tests/support/invented/dice.hpp"

namespace locklab::testing {

// Adds flags to those that the design has asked for, and sets the horizon of its sensitivity.
void add_bounds(Invention& invention, Dice& dice);

}  // namespace locklab::testing
