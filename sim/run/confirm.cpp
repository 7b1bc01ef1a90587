#include "sim/run/confirm.hpp"

#include <map>

#include "sim/run/follow.hpp"
#include "sim/run/record.hpp"

namespace locklab {
namespace {

struct SleepLines final : Observer {
  void see(const Event& event) override {
    if (const auto* slept = std::get_if<event::Slept>(&event.what)) last[slept->thread] = slept->line;
  }
  std::map<ThreadId, int> last;
};

}  // namespace

Confirmer::Confirmer(const Design& design, const Scenario& scenario)
    : design_(design),
      exact_(design, scenario),
      oversleeping_(design, scenario, {.oversleeps = Approximation::Oversleep::always}) {}

Schedule Confirmer::follow_exactly(const Schedule& schedule, std::optional<Property> goal, bool polling) {
  const auto drive = [&](Run& run) {
    if (polling) return follow_polling(run, schedule, goal);
    follow(run, schedule, goal);
  };
  try {
    exact_.context().programs.trim();
    Run run(exact_.context(), nullptr, setup_dice(schedule));
    drive(run);
    return run.schedule();
  } catch (const DesignMistake&) {
    record_run(design_, exact_.context().scenario, nullptr, drive, {.setup = setup_dice(schedule)});
    broken("a mistake happens again when its run is recorded");
  }
}

Confirmer::Outcome Confirmer::confirm(const Suspect& suspect, Property property) {
  Suspect exact = suspect;
  bool undecided = false;
  for (const bool polling : {false, true}) {
    Schedule followed = follow_exactly(suspect.schedule, property, polling);
    if (polling && followed == exact.schedule) break;
    exact.schedule = std::move(followed);
    try {
      const Trial::Outcome outcome = exact_.run(exact, property);
      if (outcome.violation) return {std::move(exact), outcome.followed.cost};
      undecided = undecided || outcome.undecided;
    } catch (const DesignMistake&) {
      undecided = true;  // in some later turn of the loop
    }
  }
  return {.undecided = undecided};
}

Confirmer::Outcome Confirmer::simplify(const Suspect& suspect, Property property) {
  Outcome best;
  // It is far cheaper to shrink a wait before its polls are filled in.
  if (!overslept_lines(suspect.schedule).empty() && oversleeping_.run(suspect, property).violation)
    best = confirm(oversleeping_.shrink(suspect, property), property);
  if (!best.exact) best = confirm(suspect, property);
  if (!best.exact) broken("only a confirmed suspect is simplified");
  Suspect small = exact_.shrink(*best.exact, property);
  Trial::Outcome outcome = exact_.run(small, property);
  best = {small, outcome.followed.cost};
  if (!outcome.violation || !outcome.violation->loop) return best;

  small.turn.clear();
  small.most_steps = outcome.violation->choices.size() + kShortLassoSearch;
  for (const Pace& pace : usual_paces(exact_.context().scenario)) {
    small.pace = pace;
    Outcome other = confirm(small, property);
    if (other.exact && other.cost < best.cost) best = std::move(other);
  }
  return best;
}

Trace Confirmer::trace(const Suspect& exact, Property property, ConformanceCheck* conformance) {
  const std::optional<Execution> violation = exact_.run(exact, property).violation;
  if (!violation) broken("a confirmed suspect violates its property each time");
  return counterexample(design_, exact_.context().scenario, *violation, property, conformance);
}

void Confirmer::report_mistake(const Schedule& schedule) {
  for (const bool polling : {false, true}) follow_exactly(schedule, std::nullopt, polling);
}

std::set<int> Confirmer::overslept_lines(const Schedule& schedule) {
  std::set<int> lines;
  SleepLines sleeps;
  try {
    Run run(oversleeping_.context(), &sleeps, setup_dice(schedule));
    for (const TimedChoice& step : schedule) {
      if (run.allows(step.choice, step.at)) {
        for (const ThreadId late : run.oversleepers(step.at)) lines.insert(sleeps.last[late]);
      }
      follow(run, {step}, std::nullopt);
    }
  } catch (const DesignMistake&) {
    return lines;
  }
  return lines;
}

}  // namespace locklab
