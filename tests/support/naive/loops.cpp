#include "tests/support/naive/loops.hpp"

#include <algorithm>
#include <ranges>

namespace locklab::testing::naive {
namespace {

using Neighbours = std::vector<std::vector<std::uint32_t>>;

// Depth first from `root`. It uses up the neighbours, and gives each state to `finish` after all that it
// reaches.
template <class Finish>
void walk(std::uint32_t root, Neighbours& neighbours, std::vector<bool>& seen, const Finish& finish) {
  if (seen[root]) return;
  seen[root] = true;
  for (std::vector<std::uint32_t> path{root}; !path.empty();) {
    std::vector<std::uint32_t>& untried = neighbours[path.back()];
    if (untried.empty()) {
      finish(path.back());
      path.pop_back();
      continue;
    }
    const std::uint32_t next = untried.back();
    untried.pop_back();
    if (!seen[next]) path.push_back(next);
    seen[next] = true;
  }
}

// Kosaraju's algorithm. A strongly connected component is known by one of its states.
std::vector<std::uint32_t> components_of(std::size_t states, const std::vector<Edge>& edges) {
  Neighbours forward(states);
  Neighbours backward(states);
  for (const Edge& edge : edges) {
    for (const std::uint32_t to : edge.to) {
      forward[edge.from].push_back(to);
      backward[to].push_back(edge.from);
    }
  }
  std::vector<std::uint32_t> finished;
  std::vector<bool> seen(states);
  for (const Edge& edge : edges)
    walk(edge.from, forward, seen, [&](std::uint32_t state) { finished.push_back(state); });
  std::vector<std::uint32_t> components(states, UINT32_MAX);
  seen.assign(states, false);
  for (const std::uint32_t root : std::views::reverse(finished))
    walk(root, backward, seen, [&](std::uint32_t state) { components[state] = root; });
  return components;
}

}  // namespace

std::vector<std::uint32_t> fair_loop(std::size_t states, std::vector<Edge> edges) {
  std::vector<std::uint32_t> components;
  const auto may_leave = [&](const Edge& edge) {
    return std::ranges::any_of(edge.to,
                               [&](std::uint32_t to) { return components[to] != components[edge.from]; });
  };
  // Without such an edge, its component may fall apart.
  do {
    components = components_of(states, edges);
  } while (std::erase_if(edges, may_leave) > 0);

  std::vector<bool> ticks(states);
  for (const Edge& edge : edges) {
    if (edge.ticks) ticks[components[edge.from]] = true;
  }
  const auto found = std::ranges::find_if(
      edges, [&](const Edge& edge) { return edge.needed && ticks[components[edge.from]]; });
  std::vector<std::uint32_t> loop;
  for (std::uint32_t state = 0; state < states && found != edges.end(); ++state) {
    if (components[state] == components[found->from]) loop.push_back(state);
  }
  return loop;
}

}  // namespace locklab::testing::naive
