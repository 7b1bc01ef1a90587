// The course of a flash sale as charts: its orders, its requests and their latency.
#pragma once
#include <string>

#include "sim/studies/stress_result.hpp"

namespace locklab {

std::string sale_charts(const StressResult& result);

}  // namespace locklab
