#include "sim/studies/mend.hpp"

#include <algorithm>

#include "model/spec/catalogue.hpp"
#include "sim/check/check.hpp"
#include "sim/run/replay.hpp"

namespace locklab {
namespace {

// A page should not keep its reader waiting. A limit on states gives the same page on every machine.
constexpr std::uint64_t kMostMendStates = 20'000;

// The run's scenario, with only its property, the faults that struck and the clients that came.
Scenario scenario_of_failure(const Trace& run, const Design& candidate) {
  Scenario scenario = scenario_against(run, candidate);
  scenario.properties = {*run.property};
  scenario.faults = {};
  scenario.clients = std::min(2, run.scenario.clients);
  for (const Event& event : run.events) {
    if (const std::optional<Fault> fault = fault_of(event)) scenario.faults.add(*fault);
    const auto* arrived = std::get_if<event::Arrived>(&event.what);
    if (arrived != nullptr && !arrived->newcomer && arrived->thread.client != kSetupClient)
      scenario.clients = std::max(scenario.clients, static_cast<int>(index(arrived->thread.client)) + 1);
  }
  scenario.budget = run.scenario.budget;
  return scenario;
}

bool calls_redis(const Trace& run) {
  return std::ranges::any_of(run.events, [](const Event& event) {
    const auto* sent = std::get_if<event::Sent>(&event.what);
    return sent != nullptr && sent->call.service == Service::redis;
  });
}

}  // namespace

Verdict Mender::verdict_on(const Design& candidate, const Scenario& scenario) {
  const std::pair question(candidate.name, settings_for(scenario));
  std::unique_lock lock(mutex_);
  if (const auto known = verdicts_.find(question); known != verdicts_.end()) return known->second;
  lock.unlock();
  const Verdict verdict =
      check(candidate, scenario, {.max_states = kMostMendStates, .random_fallback = false})
          .findings.at(0)
          .verdict;
  lock.lock();
  return verdicts_[question] = verdict;
}

Mend Mender::judge(const Trace& run, const Design& candidate) {
  Mend mend{.design = candidate, .verdict = Verdict::unknown};
  try {
    mend.scenario = scenario_of_failure(run, candidate);
    const Verdict verdict = verdict_on(candidate, mend.scenario);
    if (verdict == Verdict::holds &&
        mend.scenario.faults.meets(
            {Fault::failover, Fault::split_brain, Fault::restart, Fault::eviction, Fault::server_clock})) {
      Trace same = run;
      same.scenario = mend.scenario;
      mend.avoids_redis = !calls_redis(replay_against(same, candidate).trace);
    }
    mend.verdict = verdict;
  } catch (const InputError&) {
    mend.verdict = Verdict::unknown;  // it cannot be judged in this scenario, as when it has no invariant
  }
  return mend;
}

Mends Mender::mends_for(const Trace& run) {
  Mends mends;
  std::string next = run.property ? run.design.mended_by : "";
  while (std::ranges::none_of(
      mends, [&](const Mend& it) { return it.verdict == Verdict::holds || it.design.name == next; })) {
    const std::span<const BuiltIn> all = catalogue();
    const auto entry = std::ranges::find(all, std::string_view(next), &BuiltIn::name);
    if (entry == all.end()) break;
    next = mends.emplace_back(judge(run, open_built_in(*entry))).design.mended_by;
  }
  return mends;
}

}  // namespace locklab
