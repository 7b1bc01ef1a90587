#include "sim/check/resting.hpp"

#include <algorithm>

#include "sim/check/graphs.hpp"

namespace locklab::checking {
namespace {

// By number: whether a process can come back to this state by a loop in which a request's thread moves.
std::vector<bool> looping_programs(const Registry& registry, int request_slots) {
  Arcs arcs;
  for (const Registry::Step& step : registry.steps()) arcs.emplace_back(step.from, step.to);
  const std::vector<std::uint32_t> component = strong_components(arcs, registry.size());
  std::vector<bool> loops(registry.size());
  for (const Registry::Step& step : registry.steps()) {
    if (step.slot < request_slots && component[step.from] == component[step.to])
      loops[component[step.to]] = true;
  }
  std::vector<bool> looping(registry.size());
  for (std::size_t number = 0; number < looping.size(); ++number) looping[number] = loops[component[number]];
  return looping;
}

}  // namespace

std::vector<StateId> resting_states(BreadthFirstSearch& search, std::vector<StateId> states,
                                    int request_slots) {
  const std::vector<bool> looping = looping_programs(search.registry(), request_slots);
  std::erase_if(states, [&](StateId id) {
    const StateVector& state = search.expander().load(search.store()[id]);
    bool must_move_on = false;
    each_part(first_processes(state.clients()), [&](Part part) {
      const Shape& process = state.shape(part);
      must_move_on = must_move_on || (process.has_request_under_way && !looping[process.program]);
    });
    return must_move_on;
  });
  return states;
}

}  // namespace locklab::checking
