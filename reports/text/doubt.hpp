// Why a verdict is unknown, and what to try.
#pragma once
#include <string_view>

#include "reports/words/phrase.hpp"
#include "sim/run/result.hpp"

namespace locklab {

// As in the JSON.
std::string_view limit_name(Limit limit);

// A clause, such as "the search reached its time limit, after 1,200 states".
Phrase doubt_reason(const Doubt& doubt, const Stats& stats);

// Whole sentences.
Phrase doubt_advice(const Doubt& doubt, const Stats& stats);

// The doubt of the first unknown verdict that is no empty proof, or null.
// One limit ends the search for all properties.
const Doubt* first_doubt(const Result& result);

}  // namespace locklab
