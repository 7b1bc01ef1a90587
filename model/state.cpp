#include "model/state.hpp"

#include <algorithm>

namespace locklab {

int Process::requests(const Scenario& scenario) const {
  const auto slots = std::min<std::size_t>(threads.size(), scenario.threads);
  return static_cast<int>(std::ranges::count_if(std::span(threads).first(slots), &Thread::alive));
}

bool State::entangled() const {
  const auto remembers = [](const Node& node) {
    return !node.memory.sessions.empty() || !node.memory.subscriptions.empty();
  };
  return !blocked.empty() || !strays.empty() || !shop.transactions.empty() || !zookeeper.sessions.empty() ||
         std::ranges::any_of(nodes, remembers);
}

}  // namespace locklab
