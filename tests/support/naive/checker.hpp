// A second exhaustive search, which shares the World with `check` and nothing else. It takes every open
// choice at every millisecond with every value of every draw, runs the design's Lua on exact values, and has
// no reduction. So it suits only leases of a few ms.
//
// It judges liveness (docs/world.md) from what the threads do, with a loop search of its own. It covers the
// scenario's own stock and jumps, and does not know `--recovery`.
#pragma once
#include <cstdint>
#include <map>
#include <string>

#include "model/spec/design.hpp"
#include "tests/support/naive/sensitivity.hpp"

namespace locklab::testing::naive {

struct Outcome {
  std::map<Property, std::string> violations;  // each with a run that shows it, as text
  bool complete = true;                        // it has seen every state, so the other properties hold
  std::size_t states = 0;

  [[nodiscard]] Verdict verdict(Property property) const {
    if (violations.contains(property)) return Verdict::violated;
    return complete ? Verdict::holds : Verdict::unknown;
  }
};

// When newcomers may come: once each of the scenario's requests has ended or hangs, or whenever the world
// allows.
enum class Newcomers : std::uint8_t { late, at_any_time };

// Throws DesignMistake.
Outcome check(const Design& design, const Scenario& scenario, Sensitivity sensitivity,
              std::size_t most_states, Newcomers newcomers = Newcomers::late);

}  // namespace locklab::testing::naive
