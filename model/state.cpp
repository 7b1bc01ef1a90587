#include "model/state.hpp"

#include <algorithm>

namespace locklab {

bool Process::running() const { return std::ranges::any_of(threads, &Thread::alive); }

bool Process::finished() const {
  return std::ranges::none_of(threads,
                              [](const Thread& thread) { return thread.alive() || thread.rounds_left > 0; });
}

}  // namespace locklab
