// Makes a violating schedule as easy to read as it can: fewer steps, faults and clients, and round times.
#pragma once
#include "sim/run.hpp"

namespace locklab {

// The schedule must violate `property`, and so does the result. The work is bounded. Clients are renamed
// in the order in which they arrive. A schedule that ends while the world awaits something is judged by
// wait_out.
Schedule shrink(Stage& stage, const Schedule& schedule, Property property);

// What a reader must get through, with the weightiest first. Smaller is better.
using Burden = std::array<std::int64_t, 6>;
Burden burden(Stage& stage, const Schedule& schedule, Property property);

}  // namespace locklab
