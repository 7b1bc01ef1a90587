// Results for programs. The fields are a promise to later releases (docs/reports.md).
#pragma once
#include <string>

#include "sim/result.hpp"

namespace locklab {

// One JSON object and a newline.
std::string result_json(const Result& result);

}  // namespace locklab
