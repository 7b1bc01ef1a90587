// The search over a user's own program (docs/probe.md).
#pragma once
#include <functional>
#include <string>

#include "sim/run/replay.hpp"

namespace locklab {

struct ProbeOptions {
  std::uint64_t runs = 100;
  std::uint64_t seed = 0;
  int jobs = 1;
  std::string server;  // as --server names it
  bool lease_is_given = false;
  std::function<void(std::uint64_t runs)> progress;
};

// `design` stands for a program. One that breaks the contract, or escapes the virtual clock, is an
// InputError.
Result probe_program(const Design& design, const Scenario& scenario, const ProbeOptions& options);

// Follows a saved probe's choices with `design`'s program, and never with the one that the trace names.
Replay replay_probe(const Trace& saved, const Design& design, const std::string& server);

}  // namespace locklab
