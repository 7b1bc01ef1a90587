#include "real/replay/coverage.hpp"

#include <algorithm>

#include "model/support/error.hpp"

namespace locklab {

bool replays_for_real(const Trace& run) {
  return std::ranges::none_of(
      run.choices, [](const TimedChoice& timed) { return timed.choice.move == Move::server_drift; });
}

void require_real_replay(const Scenario& scenario) {
  if (scenario.faults.has(Fault::server_clock) && scenario.drift != Drift{}) refuse_server_drift();
}

void require_real_replay(const Trace& run) {
  if (!replays_for_real(run)) refuse_server_drift();
}

void refuse_server_drift() {
  throw InputError("real servers cannot replay a server's clock drift: leave out --real or --drift");
}

}  // namespace locklab
