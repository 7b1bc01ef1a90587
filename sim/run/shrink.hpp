// Makes a violating schedule as easy to read as it can: fewer steps, faults and clients, and round times.
#pragma once
#include <functional>

#include "sim/run/run.hpp"

namespace locklab {

// What a reader must get through, with the weightiest first. Smaller is better.
using ShrinkCost = std::array<std::int64_t, 6>;
ShrinkCost weigh(const Schedule& schedule, std::int64_t steps, const Scenario& scenario);

struct Candidate {
  Schedule schedule;  // as it was followed
  ShrinkCost cost{};
};

// It serves runs of any kind. `attempt` gives the run that an edited schedule leads to, if that
// still violates the property. No edit is made once `is_spent`. `more` are edits that only this kind of run
// has.
using Edit = std::function<void(Schedule&)>;
Schedule shrink_with(Candidate start, const Scenario& scenario,
                     const std::function<std::optional<Candidate>(const Schedule&)>& attempt,
                     const std::function<bool()>& is_spent,
                     const std::function<std::vector<Edit>(const Schedule&)>& more = {});

}  // namespace locklab
