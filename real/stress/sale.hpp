// A flash sale: client processes run a design against real servers, in real time (docs/stress.md).
#pragma once
#include <functional>
#include <string>

#include "real/shop/database.hpp"
#include "sim/studies/stress_result.hpp"

namespace locklab {

struct SaleOptions {
  Load load;
  std::string server;                           // as --server names it; empty for the installed Redis
  std::function<void(std::uint64_t)> progress;  // is told how many requests have ended
  real::DatabaseKind database = real::DatabaseKind::sqlite;
};

// It forks, so no other thread may be running. A mistake in the design, a server that fails, and a scenario
// that cannot be put on are InputErrors.
StressResult hold_sale(const Design& design, Scenario scenario, const SaleOptions& options);

}  // namespace locklab
