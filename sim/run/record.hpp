// Makes traces: runs a schedule from scratch, with no cache, and records what happens.
#pragma once
#include <functional>

#include "sim/liveness/lasso.hpp"
#include "sim/run/replay.hpp"

namespace locklab {

struct Recording {
  Trace trace;  // every choice and event, and no property yet
  Properties violated;
};

// How a run begins, and by which rules it waits.
struct Opening {
  Run::Dice setup;
  int format = kTraceFormat;
};
// That of a saved run.
Opening opening_of(const Trace& saved);
Approximation waits_of(const Opening& opening);

// Lets `drive` move a fresh run. A mistake in the design becomes a MistakenRun.
Recording record_run(const Design& design, const Scenario& scenario, ConformanceCheck* conformance,
                     const std::function<void(Run&)>& drive, const Opening& opening = {});

// Takes exactly those of the choices that the run has yet to take. One that is not open at its time is an
// InputError. A loop must be known to repeat.
void repeat(Run& run, const Execution& execution);

// Ends the trace's events at the violation of `property`.
void end_at_violation(Trace& trace, Property property);

// The counterexample that this makes. It must violate `property`.
Trace counterexample(const Design& design, const Scenario& scenario, const Execution& execution,
                     Property property, ConformanceCheck* conformance = nullptr);

}  // namespace locklab
