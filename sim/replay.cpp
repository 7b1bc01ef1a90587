#include "sim/replay.hpp"

#include <fmt/core.h>

#include <chrono>

#include "sim/elapsed.hpp"
#include "sim/follow.hpp"
#include "sim/patience.hpp"
#include "sim/retell.hpp"

namespace locklab {

Replay replay_with(const Trace& saved, const Design& design, Witness* witness,
                   const std::function<void(Run&)>& drive) {
  const auto start = std::chrono::steady_clock::now();
  const Retold retold = retell(design, saved.scenario, witness, drive);
  Replay replay{.trace = retold.trace,
                .result = {.method = Method::replay, .design = design, .scenario = saved.scenario}};
  for (const Property property : kProperties) {
    if (!saved.scenario.properties.has(property)) continue;
    Finding& finding = replay.result.findings.emplace_back(Finding{property, Verdict::not_found});
    if (!retold.violated.has(property)) continue;
    finding.verdict = Verdict::violated;
    Trace trace = retold.trace;
    end_at_violation(trace, property);
    if (property == saved.property || !replay.trace.property) replay.trace = trace;
    finding.counterexample = std::move(trace);
  }
  replay.result.stats = {.runs = 1, .seconds = seconds_since(start)};
  return replay;
}

Replay replay(const Trace& saved, Witness* witness) {
  Replay replayed = replay_with(saved, saved.design, witness,
                                [&](Run& run) { repeat(run, saved.choices, saved.property); });
  if (saved.property && replayed.trace.property != saved.property) {
    throw InputError(
        fmt::format("the trace is damaged: it claims to violate {}, but its choices do not. Save it again; "
                    "to try it on a "
                    "changed lock, leave the file as it is and give --design",
                    name(*saved.property)));
  }
  replayed.trace.choices = saved.choices;
  return replayed;
}

Replay recall(const Trace& saved) {
  Replay recalled{saved, {.method = Method::replay, .design = saved.design, .scenario = saved.scenario}};
  if (saved.property) recalled.result.findings.push_back({*saved.property, Verdict::violated, saved});
  recalled.result.real = {.server = saved.ran_on.second, .runs = 1, .name = saved.ran_on.first};
  return recalled;
}

Replay replay_against(const Trace& saved, const Design& changed, Witness* witness) {
  int skipped = 0;
  Replay replayed = replay_with(saved, changed, witness, [&](Run& run) {
    skipped = follow_loosely(run, saved.choices, saved.property);
    if (saved.property && run.violated().has(*saved.property)) return;
    if (!run.world().awaited()) wind_down(run);
    const bool may_be_stuck = saved.property == Property::stuck && run.find({Move::newcomer}) != nullptr;
    if (may_be_stuck) run.take({Move::newcomer}, run.now());
    if (run.world().awaited()) wait_out(run);
  });
  replayed.skipped = skipped;
  return replayed;
}

}  // namespace locklab
