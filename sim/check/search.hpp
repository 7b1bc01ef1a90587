// The exhaustive search of one scenario, with the one stock that it names.
#pragma once
#include "sim/check/check.hpp"

namespace locklab::checking {

// Asked often, with the open properties and the size of the pass. Gives those that it has proved by other
// means.
using Shortcut = std::function<Properties(Properties open, std::uint64_t states)>;

// Throws MistakenRun if the design has a mistake.
Result search(const Design& design, const Scenario& scenario, const CheckOptions& options,
              const Shortcut& shortcut = {});

}  // namespace locklab::checking
