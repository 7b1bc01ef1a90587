// The result of a flash sale, for a terminal and for programs (docs/stress.md).
#pragma once
#include <string>

#include "model/support/language.hpp"
#include "sim/studies/stress_result.hpp"

namespace locklab {

std::string stress_text(const StressResult& result, Language language);
std::string stress_page(const StressResult& result, Language language);
std::string stress_json(const StressResult& result);

}  // namespace locklab
