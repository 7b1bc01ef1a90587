// What a search or a replay found.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/trace.hpp"

namespace locklab {

struct Finding {
  Property property{};
  Verdict verdict{};
  std::optional<Trace> counterexample;  // if violated
  std::string reason;                   // if unknown: which limit, and what to try
};

struct Stats {
  std::uint64_t runs = 0;
  std::uint64_t cut_runs = 0;  // runs that were still going at the limit on their length
  std::uint64_t states = 0;
  double seconds = 0;
};

// What real servers confirmed.
struct RealStats {
  std::string server;  // its version
  std::uint64_t runs = 0;
  std::uint64_t commands = 0;
  std::uint64_t mismatches = 0;
};

enum class Method : std::uint8_t { test, replay };

struct Result {
  Method method{};
  Design design;
  Scenario scenario;
  std::vector<Finding> findings;  // one for each of the scenario's properties, in their order
  Stats stats;
  std::optional<std::uint64_t> seed;
  std::optional<RealStats> real;
};

// The finding of the first violated property, or null.
const Finding* first_violation(const Result& result);

}  // namespace locklab
