// Strongly connected components, by Boost.Graph.
#pragma once
#include <cstdint>
#include <utility>
#include <vector>

namespace locklab::checking {

using Arcs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

// The number of each vertex's component.
std::vector<std::uint32_t> strong_components(const Arcs& arcs, std::size_t vertices);

}  // namespace locklab::checking
