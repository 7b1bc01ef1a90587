#include "model/world/state.hpp"

#include <algorithm>

namespace locklab {

bool State::calm() const {
  const auto is_struck = [](const Thread& thread) {
    return thread.wait == Wait::working_slowly || thread.wait == Wait::request_delayed ||
           thread.wait == Wait::reply_delayed || thread.wait == Wait::lost;
  };
  const auto is_troubled = [&](const Process& process) {
    return process.paused || std::ranges::any_of(process.threads, is_struck);
  };
  return std::ranges::none_of(processes, is_troubled) && !has_troubled_server() && in_flight.empty();
}

}  // namespace locklab
