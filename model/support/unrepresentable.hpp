// Thrown when a design does something that an exhaustive search, as it is set up, would get wrong.
#pragma once
#include <cstdint>

#include "model/support/estimates.hpp"
#include "model/support/obstacles.hpp"

namespace locklab {

struct Unrepresentable {
  enum class Cause : std::uint8_t {
    time,       // it needs the exact value of a time that the search keeps open
    tokens,     // it looks inside a token, so tokens cannot be renamed
    users,      // it looks at lock.user, so clients cannot be swapped
    scripts,    // it names a script by its hash, so it matters which are loaded
    waits,      // it calls WAIT, so it matters what a connection has written
    estimate,   // it depends on more than that estimate knows
    outsiders,  // its clients affect each other in more ways than a view allows for
  };

  Cause cause = Cause::time;
  Obstacle obstacle{};  // of Cause::time
  int line = 0;
  Estimate estimate;  // of Cause::estimate
};

}  // namespace locklab
