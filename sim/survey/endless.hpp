// A request that never ends, even with the servers to itself, makes every run as long as a run may be. One
// such request is tried before a search, which would otherwise take minutes to say so.
#pragma once
#include <optional>
#include <string>

#include "model/spec/design.hpp"

namespace locklab {

// What is left of a search's size, for such a design.
inline constexpr std::uint64_t kRunsIfEndless = 16;
inline constexpr std::uint64_t kStatesIfEndless = 5'000;

// A warning with the file and line, if the request goes on sleeping or waiting for ever: that is for
// no-progress to judge. If it never rests at all, or computes too much, that is a MistakenRun.
std::optional<Diagnostic> endless_request(const Design& design, const Scenario& scenario);

}  // namespace locklab
