// Programs for runs at known times. A state is a whole history, so nothing is assumed about Lua but that it
// repeats itself. This is what every counterexample is run on.
#pragma once
#include <memory>

#include "model/lua/programs/programs.hpp"
#include "model/spec/design.hpp"

namespace locklab {

// A syntax error is a DesignMistake.
std::unique_ptr<Programs> exact_programs(const Design& design, const Scenario& scenario);

}  // namespace locklab
