// Finds the instructions that may count something.
#pragma once
#include "model/lua/source/bytecode.hpp"

namespace locklab {

// Sets Instruction::counts, from the address `first` on: for the sum in `x = x + n` or `x = x - n`, where x
// is a variable or a field; for each store to a field of that name; and for both ends of a `for` loop that
// calls something. A wrong guess costs only time.
void mark_counters(Code& code, int first);

}  // namespace locklab
