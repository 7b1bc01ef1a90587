#include "real/replay/confirm.hpp"

#include "real/replay/coverage.hpp"

namespace locklab {
namespace {

std::vector<Trace*> counterexamples_of(Result& result) {
  std::vector<Trace*> runs;
  for (Finding& finding : result.findings) {
    if (finding.counterexample) runs.push_back(&*finding.counterexample);
  }
  return runs;
}

bool calls_zookeeper(const Trace* run) {
  return std::ranges::any_of(run->events, [](const Event& event) {
    const auto* sent = std::get_if<event::Sent>(&event.what);
    return sent != nullptr && sent->call.service == Service::zookeeper;
  });
}

RealStats since(const RealStats& before, RealStats now) {
  now.runs -= before.runs;
  now.commands -= before.commands;
  return now;
}

}  // namespace

void confirm_counterexamples(Result& result, const RealReplay& real) {
  for (Trace* run : counterexamples_of(result)) {
    Trace replayed = replay(*run, real.conformance_checks(run->scenario)().get()).trace;
    run->compared = std::move(replayed.compared);
    run->needs_other_order = replayed.needs_other_order;
  }
  result.real = real.stats();
}

void confirm_if_possible(Result& result, const RealReplay& real) {
  const std::vector<Trace*> runs = counterexamples_of(result);
  result.real = RealStats{};
  if (runs.empty() || !std::ranges::all_of(runs, [](const Trace* run) { return replays_for_real(*run); }))
    return;
  const RealStats before = real.stats();
  try {
    confirm_counterexamples(result, real);
  } catch (const Unreplayable&) {
    for (Trace* run : runs) run->compared.clear();
    return;
  }
  result.real = since(before, real.stats());
  if (std::ranges::none_of(runs, calls_zookeeper)) result.real->zookeeper.clear();
}

void confirm_matrix(Matrix& matrix, const RealReplay& real) {
  const RealStats before = real.stats();
  for (Cell& cell : matrix.cells) confirm_if_possible(cell.result, real);
  matrix.real = since(before, real.stats());
}

}  // namespace locklab
