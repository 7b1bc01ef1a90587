#include "model/state.hpp"

#include <algorithm>

namespace locklab {

// A pause also holds back a call that has not left yet. Only a server that is blocking one goes on.
Timing timing_of(const Thread& thread, bool paused) {
  switch (thread.wait) {
    case Wait::sending:
    case Wait::receiving:
      return paused ? Timing::none : Timing::deadline;
    case Wait::working:
      return paused ? Timing::compared : Timing::deadline;
    case Wait::request_delayed:
    case Wait::reply_delayed:
    case Wait::lost:
    case Wait::sleeping:
      return paused ? Timing::compared : Timing::exact;
    case Wait::dozing:
    case Wait::working_slowly:
      return paused ? Timing::compared : Timing::not_before;
    case Wait::blocked:
      return Timing::exact;
    case Wait::nothing:
    case Wait::sibling:
    case Wait::blocked_for_ever:
      break;
  }
  return Timing::none;
}

bool Process::running() const { return std::ranges::any_of(threads, &Thread::alive); }

bool Process::finished() const {
  return std::ranges::none_of(threads,
                              [](const Thread& thread) { return thread.alive() || thread.rounds_left > 0; });
}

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
