// Makes a violating schedule as easy to read as it can: fewer steps, faults and clients, and round times.
#pragma once
#include <functional>

#include "sim/run.hpp"

namespace locklab {

// The schedule must violate `property`, and so does the result. The work is bounded. Clients are renamed
// in the order in which they arrive. A schedule that ends while the world awaits something is judged by
// wait_out.
Schedule shrink(Stage& stage, const Schedule& schedule, Property property);

// What a reader must get through, with the weightiest first. Smaller is better.
using Burden = std::array<std::int64_t, 6>;
Burden burden(Stage& stage, const Schedule& schedule, Property property);
Burden weigh(const Schedule& schedule, std::int64_t steps, const Scenario& scenario);

struct Candidate {
  Schedule schedule;  // as it was followed
  Burden burden{};
};

// The same edits, for runs of any kind. `attempt` gives the run that an edited schedule leads to, if that
// still violates the property. No edit is made once `is_spent`. `more` are edits that only this kind of run
// has.
using Edit = std::function<void(Schedule&)>;
Schedule shrink_with(Candidate start, const Scenario& scenario,
                     const std::function<std::optional<Candidate>(const Schedule&)>& attempt,
                     const std::function<bool()>& is_spent,
                     const std::function<std::vector<Edit>(const Schedule&)>& more = {});

}  // namespace locklab
