// The symmetry reduction: clients are interchangeable, so a state has them in a fixed order.
#pragma once
#include "sim/check/open_timeline.hpp"
#include "sim/check/state_vector.hpp"

namespace locklab::checking {

// Gives an order of the first `count` clients that does not depend on their names, except among some that
// look the same. Any order is sound, and a good one saves states.
void order_clients(const StateVector& state, std::size_t count, const OpenTimeline& time,
                   std::vector<ClientId>& order);

// The client is idle, and nothing but its name tells it from the one before. So only that one need move.
bool has_idle_twin(const StateVector& state, ClientId client);

}  // namespace locklab::checking
