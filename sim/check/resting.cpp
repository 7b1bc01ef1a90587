#include "sim/check/resting.hpp"

#include <algorithm>

namespace locklab::checking {

RestingStates resting_states(Explorer& explorer, StateId first, int request_slots) {
  const std::vector<bool> looping = looping_programs(explorer.registry(), request_slots);
  const auto is_still = [&](const Process& process) {
    const auto requests =
        std::span(process.threads).first(std::min<std::size_t>(process.threads.size(), request_slots));
    return std::ranges::all_of(requests, [](const Thread& thread) {
      return !thread.alive() || thread.wait == Wait::sibling || thread.wait == Wait::blocked_for_ever;
    });
  };
  const auto may_rest = [&](const Process& process) {
    return looping[process.program.node] || is_still(process);
  };
  const Store& store = explorer.store();
  RestingStates resting;
  for (StateId id = first; id < store.size(); ++id) {
    if (store.status(id) == Store::Status::superseded) continue;
    const std::vector<Process>& processes = explorer.expander().load(store[id]).state().processes;
    if (std::ranges::all_of(processes, may_rest))
      (std::ranges::all_of(processes, is_still) ? resting.still : resting.looping).push_back(id);
  }
  return resting;
}

}  // namespace locklab::checking
