#include "sim/retell.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/patience.hpp"

namespace locklab {
namespace {

class Recorder final : public Observer {
 public:
  Recorder(Trace& trace, Witness* witness) : trace_(trace), witness_(witness) {}

  Reply answer(Instant at, const event::Answered& modelled) override {
    if (witness_ == nullptr) return modelled.reply;
    Reply reply = witness_->answer(at, modelled);
    if (auto real = witness_->last_heard())
      trace_.witnessed[trace_.events.size()] = {modelled.reply, std::move(*real)};
    return reply;
  }
  void see(const Event& event) override {
    trace_.events.push_back(event);
    if (witness_ != nullptr) witness_->see(event);
  }

 private:
  Trace& trace_;
  Witness* witness_;
};

using EventIterator = std::vector<Event>::iterator;

// Where the waiter's first request ends, or has shown enough of itself.
EventIterator end_of_first_tries(EventIterator begin, EventIterator violation, ThreadId waiter) {
  constexpr int kStepsShown = 8;
  const auto is_arrival = [&](const Event& event) {
    const auto* arrived = std::get_if<event::Arrived>(&event.what);
    return arrived != nullptr && arrived->thread == waiter;
  };
  auto arrival = std::find_if(begin, violation, is_arrival);
  const bool is_newcomer = arrival != violation && std::get<event::Arrived>(arrival->what).newcomer;
  for (auto later = arrival; !is_newcomer && later != violation; ++later) {
    if (is_arrival(*later)) arrival = later;
  }
  int steps = 0;
  for (auto event = arrival; event != violation; ++event) {
    const auto* ended = std::get_if<event::Ended>(&event->what);
    if (ended != nullptr && ended->thread == waiter) return event + 1;
    steps += is_step(*event) ? 1 : 0;
    if (steps >= kStepsShown && std::holds_alternative<event::Received>(event->what)) return event + 1;
  }
  return violation;
}

}  // namespace

Retold retell(const Design& design, const Scenario& scenario, Witness* witness,
              const std::function<void(Run&)>& drive) {
  Retold retold{.trace = {.design = design, .scenario = scenario}};
  Recorder recorder(retold.trace, witness);
  std::optional<Stage> stage;
  std::optional<Run> run;
  try {
    stage.emplace(design, scenario);
    if (witness != nullptr) witness->begin();
    drive(run.emplace(*stage, &recorder));
  } catch (const DesignMistake& mistake) {
    if (run) retold.trace.choices = run->schedule();
    throw MistakenRun(describe(mistake, design), std::move(retold.trace));
  }
  if (witness != nullptr) witness->end(run->now(), run->violated());
  retold.trace.choices = run->schedule();
  retold.violated = run->violated();
  return retold;
}

void repeat(Run& run, const Schedule& schedule, std::optional<Property> goal) {
  for (const TimedChoice& step : schedule) {
    const std::size_t number = run.schedule().size() + 1;
    if (!run.allows(step.choice, step.at)) {
      throw InputError(fmt::format(
          "the trace is damaged: its choice {} cannot be taken at {}. Save it again; to try it on a changed "
          "lock, leave the file as it is and give --design",
          number, duration_text(step.at.time_since_epoch())));
    }
    run.take(step.choice, step.at, step.draws);
  }
  if (goal && goal == run.world().awaited() && !run.violated().has(*goal)) wait_out(run);
}

void end_at_violation(Trace& trace, Property property) {
  trace.property = property;
  std::vector<Event>& events = trace.events;
  const auto violation = std::ranges::find_if(events, [&](const Event& event) {
    const auto* violated = std::get_if<event::Violated>(&event.what);
    return violated != nullptr && violated->property == property;
  });
  ensure(violation != events.end(), "a violation is told");
  Event verdict = *violation;
  auto end = violation;
  if (property == Property::stuck || (property == Property::no_progress && violation + 1 == events.end())) {
    const auto shown =
        end_of_first_tries(events.begin(), violation, std::get<event::Violated>(verdict.what).thread);
    // A request that outwaits a key, or is refused, violates no-progress by itself, and is shown whole.
    constexpr int kManySteps = 200;
    if (property == Property::stuck || std::count_if(shown, violation, is_step) > kManySteps) end = shown;
  }
  if (end != violation) verdict.at = (end - 1)->at;
  events.erase(end, events.end());
  events.push_back(verdict);
}

Trace counterexample(const Design& design, const Scenario& scenario, const Schedule& schedule,
                     Property property, Witness* witness) {
  Retold retold = retell(design, scenario, witness, [&](Run& run) { repeat(run, schedule, property); });
  ensure(retold.violated.has(property), "a counterexample violates its property when it is run from scratch");
  Trace& trace = retold.trace;
  end_at_violation(trace, property);
  trace.choices.resize(schedule.size());  // the rest is the fixed way of wait_out
  return std::move(trace);
}

}  // namespace locklab
