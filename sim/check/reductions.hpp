// Makes states that behave alike look alike.
#pragma once
#include <vector>

#include "model/lua/merged_programs.hpp"
#include "model/world.hpp"
#include "sim/check/open_timeline.hpp"

namespace locklab::checking {

// Whether a node may yet die, and take calls and connections with it.
bool node_may_die(const World& world);

// Clears what no later step can notice. `renumber` lets the serials of ended requests be used again.
void forget(World& world, OpenTimeline& time, bool renumber);

// An order of the clients that does not depend on their names, except among some that look the same. Any
// order is sound; a good one saves states.
void order_clients(World& world, MergedPrograms& programs, const OpenTimeline& time,
                   std::vector<ClientId>& order);

}  // namespace locklab::checking
