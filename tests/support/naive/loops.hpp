// Finds a fair loop on which time passes: an end component of a graph whose steps may have several outcomes.
#pragma once
#include <cstdint>
#include <vector>

namespace locklab::testing::naive {

struct Edge {
  std::uint32_t from = 0;
  std::vector<std::uint32_t> to;  // taken again and again, it leads to each of these
  bool ticks = false;
  bool needed = false;
};

// The states of a loop that has an edge which ticks and one which is needed, and which no outcome of its
// edges leaves. It is empty if there is none. States are numbered below `states`.
std::vector<std::uint32_t> fair_loop(std::size_t states, std::vector<Edge> edges);

}  // namespace locklab::testing::naive
