// Random runs for an observer who wants to learn about a design, and not to break it.
#pragma once
#include <functional>

#include "model/spec/design.hpp"
#include "model/trace/event.hpp"

namespace locklab {

// A copy whose code may run for so many instructions, whatever the design itself has left.
Design with_allowance(Design design, std::int64_t instructions);

// Shows `observer` the same runs each time, with the scenario's stocks in turn, and no newcomer. `go_on` is
// asked after each run. A mistake in the design ends only its run, and the end of its allowance ends them
// all.
void sample_runs(const Design& design, Scenario scenario, std::uint64_t runs, Observer& observer,
                 const std::function<bool()>& go_on);

}  // namespace locklab
