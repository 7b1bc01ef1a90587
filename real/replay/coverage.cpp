#include "real/replay/coverage.hpp"

#include <algorithm>

#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kDriftNotReal{
    "real servers cannot replay a server's clock drift: leave out --real or --drift",
    "真实服务器无法回放服务器的时钟漂移：请去掉 --real 或 --drift"};

}  // namespace locklab::err

namespace locklab {

namespace {

bool has_server_drift(const Trace& run) {
  return std::ranges::any_of(
      run.choices, [](const TimedChoice& timed) { return timed.choice.move == Move::server_drift; });
}

}  // namespace

bool replays_for_real(const Trace& run) {
  Faults replayed = faults_in(run);
  replayed &= faults_of(Driver::real_replay);
  return replayed == faults_in(run) && !has_server_drift(run);
}

void require_real_replay(const Scenario& scenario) {
  require_faults(Driver::real_replay, scenario.faults);
  if (scenario.faults.has(Fault::server_clock) && scenario.drift != Drift{}) refuse_server_drift();
}

void require_real_replay(const Trace& run) {
  require_faults(Driver::real_replay, faults_in(run));
  if (has_server_drift(run)) refuse_server_drift();
}

void refuse_server_drift() { throw InputError(err::kDriftNotReal()); }

}  // namespace locklab
