// invariant: the design's own function, which runs in a process of its own on a picture of the world. It
// keeps no state.
#pragma once

#include "model/lua/programs/programs.hpp"

namespace locklab {

struct Invariant {
  // The function's message, if it does not hold. `process` must be fresh. Throws DesignMistake.
  static std::optional<std::string> see(const Reply& picture, Programs& programs, ProgramState& process,
                                        Answerer& answerer);
};

}  // namespace locklab
