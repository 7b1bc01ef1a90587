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
  const auto may_rest = [&](const Process& process) {
    const auto requests =
        std::span(process.threads).first(std::min<std::size_t>(process.threads.size(), request_slots));
    return looping[process.program.node] || std::ranges::all_of(requests, [](const Thread& thread) {
             return !thread.alive() || thread.wait == Wait::sibling || thread.wait == Wait::blocked_for_ever;
           });
  };
  std::erase_if(states, [&](StateId id) {
    return !std::ranges::all_of(search.expander().load(search.store()[id]).state().processes, may_rest);
  });
  return states;
}

}  // namespace locklab::checking
