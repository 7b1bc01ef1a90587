#include "sim/run/trial.hpp"

#include <algorithm>

#include "sim/run/follow.hpp"

namespace locklab {
namespace {

class StepCounter final : public Observer {
 public:
  void see(const Event& event) override { steps += is_step(event) ? 1 : 0; }
  std::int64_t steps = 0;
};

Schedule in_order_of_arrival(Schedule schedule, int clients) {
  std::vector<ClientId> seen;
  for (TimedChoice& step : schedule) {
    ClientId& client = step.choice.thread.client;
    if (!names_client(step.choice.move) || client == static_cast<ClientId>(clients)) continue;
    if (std::ranges::find(seen, client) == seen.end()) seen.push_back(client);
    client = static_cast<ClientId>(std::ranges::find(seen, client) - seen.begin());
  }
  return schedule;
}

}  // namespace

Schedule Suspect::with_turn() const {
  Schedule whole = schedule;
  for (const TimedChoice& step : turn) whole.emplace_back(step).at += schedule.back().at.time_since_epoch();
  return whole;
}

LassoSearch::Outcome Trial::go_on(const Run& run, const Suspect& suspect) {
  if (suspect.turn.empty()) return lassos_.find(run.schedule(), suspect.pace, suspect.most_steps);
  Execution lasso{Suspect{.schedule = run.schedule(), .turn = suspect.turn}.with_turn(),
                  Loop{run.schedule().size(), suspect.turn.back().at.time_since_epoch()}};
  const auto is_fair = [&](const Pace& pace) { return lassos_.is_fair(lasso, pace); };
  if (!lassos_.repeats(lasso) || std::ranges::none_of(usual_paces(context_.scenario), is_fair)) return {};
  return {.violation = std::move(lasso), .steps = suspect.turn.size()};
}

Trial::Outcome Trial::run(const Suspect& suspect, Property property, Run::Usual usual) {
  // A run that oversleeps has to be made over, which may fail.
  constexpr std::int64_t kStepsOfOversleep = 1'000;
  constexpr std::size_t kCostOfCompared = 8;
  context_.programs.trim();
  StepCounter counter;
  Run run(context_, &counter, setup_dice(suspect.schedule));
  run.pick_usual(usual);
  follow(run, suspect.schedule, property);
  run.pick_usual(Run::Usual::by_chance);
  Outcome outcome{.followed = {run.schedule()}, .steps = run.schedule().size() + suspect.schedule.size()};
  if (run.violated().has(property)) {
    outcome.violation = {run.schedule()};
  } else if (run.world().awaited() == property) {
    LassoSearch::Outcome rest = go_on(run, suspect);
    outcome.undecided = rest.undecided;
    // States are compared at each step of that search, and the path is taken again for each proof.
    outcome.steps += kCostOfCompared * (rest.steps + run.schedule().size());
    if (rest.violation && run.take_all(std::span(rest.violation->choices).subspan(run.schedule().size())) &&
        (rest.violation->loop || run.violated().has(property)))
      outcome.violation = std::move(rest.violation);
  }
  if (outcome.violation) {
    outcome.followed.cost = weigh(outcome.violation->choices,
                                  counter.steps + kStepsOfOversleep * run.oversleeps(), context_.scenario);
  }
  return outcome;
}

Suspect Trial::shrink(Suspect suspect, Property property) {
  constexpr std::size_t kSpareSteps = 50;
  std::int64_t work_left = 600'000;  // in choices
  Run::Usual usual = Run::Usual::always;
  const auto attempt = [&](const Schedule& edited) -> std::optional<Candidate> {
    try {
      Outcome outcome = run({edited, suspect.pace, suspect.most_steps, suspect.turn}, property, usual);
      work_left -= static_cast<std::int64_t>(outcome.steps);
      if (!outcome.violation) return std::nullopt;
      // A longer way to a loop would be no gain.
      suspect.most_steps = std::min(suspect.most_steps, outcome.violation->choices.size() + kSpareSteps);
      return std::move(outcome.followed);
    } catch (const DesignMistake&) {
      return std::nullopt;  // some other fault of the design, which is not the one being shrunk
    }
  };
  const std::size_t most_steps = suspect.most_steps;
  std::optional<Candidate> start = attempt(suspect.schedule);
  const auto is_spent = [&] { return work_left <= 0; };
  if (!start) {
    usual = Run::Usual::by_chance;
    start = attempt(suspect.schedule);
  }
  if (!start) broken("only a violating schedule is shrunk");
  Schedule shrunk = shrink_with(std::move(*start), context_.scenario, attempt, is_spent);
  // Some run near the small one may yet do with the usual ways, which real servers can confirm.
  if (usual != Run::Usual::always) {
    usual = Run::Usual::always;
    ShrinkCost heaviest{};
    heaviest.fill(INT64_MAX);
    start = attempt(shrunk);
    shrunk = shrink_with(start.value_or(Candidate{shrunk, heaviest}), context_.scenario, attempt, is_spent);
    if (!attempt(shrunk)) usual = Run::Usual::by_chance;
  }
  // A design may tell clients apart, by their tokens or users, so the renaming has to be tried.
  const auto renamed = attempt(in_order_of_arrival(shrunk, context_.scenario.clients));
  suspect.schedule = renamed && renamed->schedule.size() == shrunk.size() ? renamed->schedule : shrunk;
  suspect.most_steps = most_steps;
  return suspect;
}

}  // namespace locklab
