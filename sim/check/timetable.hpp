// Finds real times for a path through the stored states.
#pragma once
#include <functional>
#include <optional>

#include "sim/check/cycles.hpp"
#include "sim/check/expander.hpp"
#include "sim/run/trial.hpp"

namespace locklab::checking {

using IsGoal = std::function<bool(const Successor&)>;

// The earliest schedule that leads to `last`, and then to a successor that is the goal, if one is given.
// There is none if the path needs timings that only the widening of zones allowed.
std::optional<Schedule> schedule_to(Expander& expander, const Store& store, StateId last,
                                    const IsGoal& is_goal);

// The earliest schedule that leads to the cycle, and a turn that goes round it `rounds` times and leaves
// every moment as it was, or later by one period. The period is the shortest.
std::optional<Suspect> schedule_round(Expander& expander, const Store& store, const Edges& cycle, int rounds);

}  // namespace locklab::checking
