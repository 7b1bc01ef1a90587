// The random numbers from which one run is made.
#pragma once
#include <cstdint>
#include <vector>

namespace locklab {

using Tape = std::vector<std::uint64_t>;

// It depends on the seed and the run's number alone, whichever thread makes it.
Tape tape_of(std::uint64_t seed, std::uint64_t run);

}  // namespace locklab
