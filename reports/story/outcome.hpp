// A violation, as a clause.
#pragma once
#include "reports/story/run_view.hpp"
#include "reports/words/phrase.hpp"

namespace locklab {

// `view` has seen the events up to it.
Phrase outcome(const event::Violated& violated, const Scenario& scenario, const RunView& view);

// Empty unless `entrant` is one too many.
Phrase intrusion_clause(const Belief& entrant, const RunView& view, const Scenario& scenario);

}  // namespace locklab
