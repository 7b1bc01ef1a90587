// Folds a stretch of story that says the same three times or more, as retries and renewals do, into its
// first round and one line for the rest. Faults and violations are never folded.
#pragma once
#include "reports/story/story.hpp"

namespace locklab {

Story fold_repeats(const Story& story, const std::vector<Event>& events);

}  // namespace locklab
