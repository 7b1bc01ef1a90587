// The percentiles and the time series of a sale.
#pragma once
#include <span>

#include "sim/studies/stress_result.hpp"

namespace locklab::real::stress {

struct Timed {
  Micros ended{};
  Micros took{};
};

// Fills in the latency and the series of a result that has its duration.
void add_timings(StressResult& result, std::span<const Timed> requests, std::span<const Micros> orders);

}  // namespace locklab::real::stress
