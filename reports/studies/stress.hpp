// The result of a flash sale, for a terminal and for programs (docs/stress.md).
#pragma once
#include <string>

#include "model/support/language.hpp"
#include "sim/studies/stress_result.hpp"

namespace locklab {

// The scenario in which `test` searches for what the sale cannot show: its servers, users and products, at
// the model's own size and times.
Scenario scenario_to_search(const Design& design, const Scenario& sale);

std::string stress_text(const StressResult& result, Language language);
std::string stress_page(const StressResult& result, Language language);
std::string stress_json(const StressResult& result);

}  // namespace locklab
