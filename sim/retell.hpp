// Makes traces: runs a schedule from scratch, with no cache, and records what happens.
#pragma once
#include <functional>

#include "sim/replay.hpp"
#include "sim/run.hpp"

namespace locklab {

struct Retold {
  Trace trace;  // every choice and event, and no property yet
  Properties violated;
};

// Lets `drive` move a fresh run. A mistake in the design becomes a MistakenRun.
Retold retell(const Design& design, const Scenario& scenario, Witness* witness,
              const std::function<void(Run&)>& drive);

// Takes exactly these choices, and then judges liveness if that is `goal`. A choice that is not open at its
// time is an InputError.
void repeat(Run& run, const Schedule& schedule, std::optional<Property> goal);

// Ends the trace's events at the violation of `property`. Of a waiter's endless tries it keeps the first.
void end_at_violation(Trace& trace, Property property);

// The counterexample that these choices make. They must violate `property`.
Trace counterexample(const Design& design, const Scenario& scenario, const Schedule& schedule,
                     Property property, Witness* witness = nullptr);

}  // namespace locklab
