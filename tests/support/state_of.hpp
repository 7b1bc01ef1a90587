// Lets a test see inside a World, as no driver can.
#pragma once
#include "model/world/world.hpp"

namespace locklab {

struct StateOf {
  static const State& world(const World& it) { return it.state_; }
};

}  // namespace locklab
