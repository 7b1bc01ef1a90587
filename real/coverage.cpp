#include "real/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "model/error.hpp"
#include "model/event_json.hpp"

namespace locklab {
namespace {

using Gaps = std::set<std::string_view>;

constexpr std::string_view kDriftGap = "clock drift";
constexpr std::string_view kBackwardGap = "backward clock jumps";

Gaps gaps_of(const Call& call) {
  if (call.service == Service::channel) return {"redis.subscribe"};
  return call.service == Service::zookeeper ? Gaps{"ZooKeeper calls"} : Gaps{};
}

Gaps gaps_of(const Trace& run) {
  Gaps gaps;
  for (const TimedChoice& timed : run.choices) {
    const auto fault = fault_of(timed.choice.move);
    if (fault && !replays_for_real(*fault)) gaps.insert(name(*fault));
    if (timed.choice.drift != Drift{}) gaps.insert(kDriftGap);
    if (timed.choice.amount < Millis{0}) gaps.insert(kBackwardGap);
  }
  for (const Event& event : run.events) {
    if (const auto* sent = std::get_if<event::Sent>(&event.what)) gaps.merge(gaps_of(sent->call));
  }
  return gaps;
}

InputError refusal_of(const Gaps& gaps, std::string_view other_cure = "") {
  return InputError(
      fmt::format("real servers cannot replay {}: leave out --real{}", fmt::join(gaps, ", "), other_cure));
}

void refuse_gaps(const Gaps& gaps, std::string_view other_cure = "") {
  if (!gaps.empty()) throw refusal_of(gaps, other_cure);
}

}  // namespace

bool replays_for_real(Fault fault) {
  return Faults{Fault::slow_work, Fault::crash,        Fault::pause,
                Fault::failover,  Fault::client_clock, Fault::server_clock}
      .has(fault);
}

bool replays_for_real(const Trace& run) { return gaps_of(run).empty(); }

void require_real_replay(const Scenario& scenario) {
  Gaps gaps;
  for (const Fault fault : kFaults)
    if (scenario.faults.has(fault) && !replays_for_real(fault)) gaps.insert(name(fault));
  if (scenario.faults.meets({Fault::client_clock, Fault::server_clock})) {
    if (scenario.drift != Drift{}) gaps.insert(kDriftGap);
    if (std::ranges::any_of(scenario.jumps, [](Millis jump) { return jump < Millis{0}; }))
      gaps.insert(kBackwardGap);
  }
  refuse_gaps(gaps, ", or choose other --faults");
}

void require_real_replay(const Trace& run) { refuse_gaps(gaps_of(run)); }

void require_real_replay(const Call& call) { refuse_gaps(gaps_of(call)); }

void refuse_real_replay(const Event& event) {
  throw refusal_of({"the event " + event_json(event).at("event").get<std::string>()});
}

}  // namespace locklab
