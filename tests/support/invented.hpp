// Small lock designs and scenarios, made by chance: put together from the parts that real locks are made of,
// or mutated from the catalogue. Many are broken, some only by a millisecond.
//
// Leases are a few ms, so that the naive checker can try every millisecond. Each design loads, but a few have
// a mistake that only a run shows.
#pragma once
#include <cstdint>
#include <string>

#include "model/spec/scenario.hpp"
#include "tests/support/naive/sensitivity.hpp"

namespace locklab::testing {

struct Invention {
  std::string source;
  Settings flags;
  naive::Sensitivity sensitivity;
};

// Each variant is another design, for a caller that cannot use the one before.
Invention invent(std::uint64_t seed, int variant = 0);

// As they are typed: " --clients=2 --lease=4ms".
std::string flags_text(const Settings& flags);

}  // namespace locklab::testing
