// Results for programs. The fields are a promise to later releases (docs/reports.md).
#pragma once
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "sim/run/result.hpp"

namespace locklab {

nlohmann::ordered_json result_object(const Result& result);
nlohmann::ordered_json real_object(const RealStats& real);

// Each gives one JSON object and a newline.
std::string json_text(const nlohmann::ordered_json& object);
std::string result_json(const Result& result);

nlohmann::ordered_json names_json(Properties properties);

}  // namespace locklab
