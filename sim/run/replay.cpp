#include "sim/run/replay.hpp"

#include <chrono>

#include <nlohmann/json.hpp>
#include "model/support/error.hpp"
#include "sim/run/confirm.hpp"
#include "sim/run/elapsed.hpp"
#include "sim/run/follow.hpp"
#include "sim/run/record.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kChoicesDoNotViolate{
    "the trace is damaged: it claims to violate {0}, but its choices do not. Save it again; to try it on a "
    "changed lock, leave the file as it is and give --design",
    "轨迹已损坏：它声称违反了 {0}，但它的选择并没有。请重新保存；若想在改过的锁上试它，请保持文件不变并给出 "
    "--design"};

}  // namespace locklab::err

namespace locklab {
namespace {

// Lets a run that awaits something go on until that comes, or is known never to.
void wait_out(Run& run, const Design& design, const Approximation& waits) {
  LassoSearch lassos(design, run.world().scenario(), waits);
  const std::vector<Pace> paces = usual_paces(run.world().scenario());
  for (const std::size_t most_steps : {kShortLassoSearch, kLongLassoSearch}) {
    for (const Pace& pace : paces) {
      if (const auto found = lassos.find(run.schedule(), pace, most_steps).violation)
        return repeat(run, *found);
    }
  }
  Pacer pacer(run, {.gap = newcomer_gaps(run.world().scenario()).at(1), .draws = Pace::Draws::varied});
  for (std::size_t step = 0; step < kShortLassoSearch && pacer.step(); ++step) {
  }
}

// Format 1 took a run that had only given up for one that loops, and gave a key to one who had released it.
bool may_be_overturned(const Trace& saved) {
  return saved.format == 1 && (saved.property == Property::stuck || saved.property == Property::no_progress ||
                               saved.property == Property::foreign_release);
}

}  // namespace

Replay replay_with(const Trace& saved, const Design& design, ConformanceCheck* conformance,
                   const std::function<void(Run&)>& drive) {
  const auto start = std::chrono::steady_clock::now();
  const Recording recording = record_run(design, saved.scenario, conformance, drive, opening_of(saved));
  Replay replay{
      .trace = recording.trace,
      .result = {
          .method = Method::replay, .design = design, .scenario = saved.scenario, .claimed = saved.property}};
  for (const Property property : kProperties) {
    if (!saved.scenario.properties.has(property)) continue;
    Finding& finding = replay.result.findings.emplace_back(Finding{property, Verdict::not_found});
    if (!recording.violated.has(property)) continue;
    finding.verdict = Verdict::violated;
    Trace trace = recording.trace;
    end_at_violation(trace, property);
    if (property == saved.property || !replay.trace.property) replay.trace = trace;
    finding.counterexample = std::move(trace);
  }
  replay.result.stats = {.runs = 1, .seconds = seconds_since(start)};
  return replay;
}

Replay replay(const Trace& saved, ConformanceCheck* conformance) {
  const Approximation waits = waits_of(opening_of(saved));
  Replay replayed = replay_with(saved, saved.design, conformance, [&](Run& run) {
    repeat(run, {saved.choices});
    if (!saved.property || run.world().awaited() != saved.property || run.violated().has(*saved.property))
      return;
    if (!saved.loop && saved.format == 1) return wait_out(run, saved.design, waits);
    const Execution lasso{saved.choices, saved.loop};
    if (LassoSearch(saved.design, saved.scenario, waits).repeats(lasso)) repeat(run, lasso);
  });
  replayed.overturned = saved.property && replayed.trace.property != saved.property;
  if (replayed.overturned && !may_be_overturned(saved)) {
    throw InputError(err::kChoicesDoNotViolate(name(*saved.property)));
  }
  return replayed;
}

Replay recall(const Trace& saved) {
  Replay recalled{saved, {.method = Method::replay, .design = saved.design, .scenario = saved.scenario}};
  if (saved.property) recalled.result.findings.push_back({*saved.property, Verdict::violated, saved});
  recalled.result.real = {.server = saved.ran_on.second, .runs = 1, .name = saved.ran_on.first};
  return recalled;
}

Replay replay_against(const Trace& saved, const Design& changed, ConformanceCheck* conformance) {
  int skipped = 0;
  Replay replayed = replay_with(saved, changed, conformance, [&](Run& run) {
    skipped = follow_loosely(run, saved.choices, saved.property);
    if (saved.property && run.violated().has(*saved.property)) return;
    const Execution same{run.schedule(), saved.loop};
    if (same.choices == saved.choices && LassoSearch(changed, saved.scenario).repeats(same))
      return repeat(run, same);
    if (!run.world().awaited()) wind_down(run);
    if (const Option* bounded = saved.property == Property::stuck ? run.find({Move::recovery}) : nullptr;
        bounded != nullptr && !saved.loop) {
      follow(run, {{run.earliest(*bounded), {Move::recovery}}}, saved.property);
      wind_down(run);
    }
    const bool may_be_stuck = saved.property == Property::stuck && run.find({Move::newcomer}) != nullptr;
    if (may_be_stuck) run.take({Move::newcomer}, run.now());
    if (run.world().awaited()) wait_out(run, changed, waits_of(opening_of(saved)));
  });
  replayed.skipped = skipped;
  return replayed;
}

Scenario scenario_against(const Trace& saved, const Design& changed) {
  Scenario before = saved.scenario;
  if (!changed.has_invariant && saved.property != Property::invariant)
    before.properties.remove(Property::invariant);
  const Settings all = settings_from_json(scenario_json(before));
  Settings settings = settings_for(before, saved.design.defaults);
  // A trace has a stock and jumps even where no flag set them.
  const Scenario usual = make_scenario(saved.design.defaults);
  if (before.stock == usual.stock) settings.erase("stock");
  if (before.jumps == usual.jumps) settings.erase("jump");
  for (const char* kept : {"faults", "property"}) settings[kept] = all.at(kept);
  settings.insert(changed.defaults.begin(), changed.defaults.end());
  settings.insert(all.begin(), all.end());
  return scenario_for(changed, settings);
}

}  // namespace locklab
