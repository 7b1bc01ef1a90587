// Makes states that behave alike look alike.
#pragma once
#include "model/world/world.hpp"

namespace locklab {

// Whether a node may yet die, and take calls and connections with it.
bool node_may_die(const World& world);

// Clears what no later step can notice. `renumber` lets the serials of ended requests be used again.
void canonicalize(World& world, Timeline& time, bool renumber);

}  // namespace locklab
