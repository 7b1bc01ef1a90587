// Why a verdict is unknown, and what to try.
#pragma once
#include <string_view>

#include "reports/words/phrase.hpp"
#include "sim/run/result.hpp"

namespace locklab {

// A clause, such as "the search reached its time limit, after 1,200 states".
Phrase reason_clause(const UnknownReason& reason, const Stats& stats);

// Whole sentences.
Phrase advice_for(const UnknownReason& reason, const Stats& stats);

// The reason of the first unknown verdict that is no empty proof, or null.
// One limit ends the search for all properties.
const UnknownReason* first_reason(const Result& result);

}  // namespace locklab
