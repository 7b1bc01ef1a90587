// invariant: the design's own function, which runs in a process of its own on a picture of the world. It
// keeps no state.
#pragma once
#include <span>

#include "model/lua/programs/programs.hpp"
#include "model/properties/observations.hpp"

namespace locklab {

namespace observed {

// How things stand. Each server draws its own part, as model/lua/runtime/invariant.lua reads it.
struct Picture {
  Reply shop;
  std::span<const Hold> holds;
  std::vector<Reply> nodes;
};

}  // namespace observed

struct Invariant {
  // The function's message, if it does not hold. `process` must be fresh. Throws DesignMistake.
  static std::optional<std::string> see(observed::Picture picture, Programs& programs, ProgramState& process,
                                        Answerer& answerer);
};

}  // namespace locklab
