// Runs a saved schedule again, from scratch.
#pragma once
#include <functional>

#include "model/support/error.hpp"
#include "sim/run/conformance_check.hpp"
#include "sim/run/result.hpp"

namespace locklab {

// A mistake in a design, with the run that led to it. what() begins with the file and line.
struct MistakenRun : InputError {
  MistakenRun(Diagnostic why, Trace steps) : InputError(std::move(why)), run(std::move(steps)) {}
  Trace run;
};

struct Replay {
  Trace trace;              // the run as it went, with its events
  Result result;            // violated or not-found, for each of the scenario's properties
  int skipped = 0;          // saved choices that a changed design no longer offered
  bool overturned = false;  // the trace is of an earlier format, and what it claims is no longer a violation
};

class Run;

// Lets `drive` move a run of `design` in the saved scenario, and judges it.
Replay replay_with(const Trace& saved, const Design& design, ConformanceCheck* conformance,
                   const std::function<void(Run&)>& drive);

// Throws an InputError if a choice is not open at its time, or the run does not violate what it claims.
Replay replay(const Trace& saved, ConformanceCheck* conformance = nullptr);

// A probe as its file tells it, with nothing run.
Replay recall(const Trace& saved);

// Keeps to the saved choices and times as far as `changed` allows, and lets the run finish.
Replay replay_against(const Trace& saved, const Design& changed, ConformanceCheck* conformance = nullptr);

// The scenario for trying `saved` on another design. That design's defaults count, as its three nodes must
// for Redlock, except where flags had set the value. The faults stay, and so do the properties
// that it has.
Scenario scenario_against(const Trace& saved, const Design& changed);

}  // namespace locklab
