#include "real/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "model/error.hpp"

namespace locklab {

bool replays_for_real(Fault fault) {
  switch (fault) {
    case Fault::slow_work:
    case Fault::crash:
    case Fault::pause:
    case Fault::failover:
    case Fault::client_clock:
    case Fault::server_clock:
      return true;
    case Fault::restart:
      break;
  }
  return false;
}

bool replays_for_real(const Schedule& schedule) {
  return std::ranges::all_of(schedule, [](const TimedChoice& timed) {
    const auto fault = fault_of(timed.choice.move);
    return !fault || replays_for_real(*fault);
  });
}

void require_real_replay(Faults faults) {
  std::vector<std::string_view> refused;
  for (const Fault fault : kFaults)
    if (faults.has(fault) && !replays_for_real(fault)) refused.push_back(name(fault));
  if (refused.empty()) return;
  throw InputError(fmt::format("real servers cannot replay {}: leave out --real, or choose other --faults",
                               fmt::join(refused, ", ")));
}

void require_real_replay(const Schedule& schedule) {
  Faults struck;
  for (const TimedChoice& timed : schedule)
    if (const auto fault = fault_of(timed.choice.move)) struck.add(*fault);
  require_real_replay(struck);
}

}  // namespace locklab
