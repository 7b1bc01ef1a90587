// Finds real times for a path through the stored states. The estimates under which the path may have done
// what no run does are added to `doubtful`.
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
                                    const IsGoal& is_goal, std::set<Estimate>& doubtful);

// The earliest schedule that leads to the cycle, and a turn that goes round it `rounds` times and leaves
// every moment as it was, or later by one period. The period is the shortest.
std::optional<Suspect> schedule_round(Expander& expander, const Store& store, const Edges& cycle, int rounds,
                                      std::set<Estimate>& doubtful);

// The counters, as Guesses has them, of loops whose turns on the way to `last` keep leading to new states.
std::uint32_t counters_that_pile_up(Expander& expander, const Store& store, StateId last);

}  // namespace locklab::checking
