#include "model/world/state.hpp"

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
  return !blocked.empty() || !in_flight.empty() || !shop.transactions.empty() ||
         !zookeeper.sessions.empty() || std::ranges::any_of(nodes, remembers);
}

bool State::calm() const {
  const auto is_struck = [](const Thread& thread) {
    return thread.wait == Wait::working_slowly || thread.wait == Wait::request_delayed ||
           thread.wait == Wait::reply_delayed || thread.wait == Wait::lost;
  };
  const auto is_troubled = [&](const Process& process) {
    return process.paused || std::ranges::any_of(process.threads, is_struck);
  };
  return std::ranges::none_of(processes, is_troubled) && std::ranges::none_of(nodes, &Node::troubled) &&
         in_flight.empty();
}

}  // namespace locklab
