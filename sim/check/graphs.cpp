#include "sim/check/graphs.hpp"

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace locklab::checking {
namespace {

using Graph = boost::compressed_sparse_row_graph<>;
using Arcs = std::vector<std::pair<std::size_t, std::size_t>>;

Graph graph_of(const Arcs& arcs, std::size_t size) {
  return {boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(), size};
}

}  // namespace

std::vector<StateId> hopeless_states(const std::vector<Edge>& edges, StateId first, StateId end) {
  const std::size_t served = end - first;
  Arcs backwards;
  for (const Edge& edge : edges) {
    if (edge.from >= first)
      backwards.emplace_back(edge.to == kNone ? served : edge.to - first, edge.from - first);
  }
  std::vector<boost::default_color_type> colours(served + 1, boost::white_color);
  boost::queue<std::size_t> queue;
  boost::breadth_first_visit(graph_of(backwards, served + 1), served, queue, boost::default_bfs_visitor(),
                             colours.data());
  std::vector<StateId> hopeless;
  for (StateId id = first; id < end; ++id) {
    if (colours[id - first] == boost::white_color) hopeless.push_back(id);
  }
  return hopeless;
}

std::vector<bool> looping_programs(const Registry& registry, int request_slots) {
  Arcs arcs;
  for (const Registry::Step& step : registry.steps()) arcs.emplace_back(step.from, step.to);
  std::vector<std::size_t> component(registry.size());
  const auto components =
      boost::make_iterator_property_map(component.begin(), boost::identity_property_map());
  std::vector<bool> loops(boost::strong_components(graph_of(arcs, registry.size()), components));
  for (const Registry::Step& step : registry.steps()) {
    if (step.slot < request_slots && component[step.from] == component[step.to])
      loops[component[step.to]] = true;
  }
  std::vector<bool> looping(registry.size());
  for (std::size_t number = 0; number < looping.size(); ++number) looping[number] = loops[component[number]];
  return looping;
}

}  // namespace locklab::checking
