// Puts one invented design to the exhaustive search and to second opinions, and lists where they differ.
#pragma once
#include <map>
#include <string>
#include <vector>

#include "sim/check.hpp"
#include "tests/support/invented.hpp"

namespace locklab::testing {

struct CrossCheck {
  std::map<Verdict, int> verdicts;  // of `check`, counted over the properties
  int compared_unreduced = 0;       // verdicts that a search with no reductions reached too
  std::vector<std::string> disagreements;
};

struct Effort {
  std::uint64_t states = 0;
  std::uint64_t runs = 0;
};

CrossCheck cross_check(const Invention& invention, Effort effort);

}  // namespace locklab::testing
