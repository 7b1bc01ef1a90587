// Why a run went wrong, in one sentence. It is made of facts from the run's events, in their order, and of
// nothing that is known about the design.
#pragma once
#include "model/trace/trace.hpp"
#include "reports/story/run_view.hpp"
#include "reports/words/phrase.hpp"

namespace locklab {

// The faults, the first key that a client lost, who got in that should not have, a commit that came too late,
// and the violation. Empty if the run violates nothing.
Phrase cause(const Trace& run);

// The violation alone, as a clause. `view` has seen the events up to it.
Phrase outcome(const event::Violated& violated, const Scenario& scenario, const RunView& view);

}  // namespace locklab
