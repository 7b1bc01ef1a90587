#include "sim/run/counterfactual.hpp"

#include <algorithm>

#include "sim/random/sampling.hpp"
#include "sim/run/follow.hpp"
#include "sim/run/record.hpp"

namespace locklab {
namespace {

constexpr std::int64_t kQuestionsInstructions = 200'000'000;

std::ptrdiff_t count_entries(const std::vector<Event>& events) {
  return std::ranges::count_if(
      events, [](const Event& it) { return std::holds_alternative<event::Entered>(it.what); });
}

bool changes_a_key(const Event& event) {
  return event.kind().role == event::Role::change || std::holds_alternative<event::KeyExpired>(event.what);
}

}  // namespace

std::unique_ptr<Counterfactuals> Counterfactuals::of(const Trace& run) {
  if (run.design.program || run.choices.empty()) return nullptr;
  auto made = std::make_unique<Counterfactuals>(run);
  try {
    made->retrace();
  } catch (const DesignMistake&) {
    return nullptr;  // the run had a real server's replies
  } catch (const OutOfInstructions&) {
    return nullptr;
  }
  made->winds_down_ = made->ask({}) == Answer::still_violated;
  // No answer means anything unless the run as it was gives the violation.
  if (made->choice_of_.size() < run.events.size() - 1 || made->ask({}) != Answer::still_violated)
    return nullptr;
  made->choice_of_.resize(run.events.size(), run.choices.size() - 1);
  made->entries_ = count_entries(made->events());
  return made;
}

Counterfactuals::Counterfactuals(const Trace& run)
    : run_(run),
      design_(with_allowance(run.design, kQuestionsInstructions)),
      context_(design_, run.scenario, waits_of(opening_of(run))) {}

void Counterfactuals::retrace() {
  Run run(context_, &log_, setup_dice(run_.choices));
  choice_of_.resize(log_.events.size());
  for (std::size_t choice = 0; choice < run_.choices.size(); ++choice) {
    const World before = run.world();
    if (!run.take_all({&run_.choices[choice], 1})) return;
    if (std::ranges::any_of(std::span(log_.events).subspan(choice_of_.size()), changes_a_key)) {
      worlds_before_.try_emplace(choice, before);
      worlds_before_.try_emplace(choice + 1, run.world());
    }
    choice_of_.resize(log_.events.size(), choice);
  }
}

void Counterfactuals::take_altered(Run& run, std::size_t choice, const Alteration& alteration) const {
  // A key that is put back must not go a second time.
  const Millis least_ttl = std::chrono::days{30};
  std::optional<World> unedited;
  for (const KeyEdit& edit : alteration.edits) {
    if (edit.choice != choice) continue;
    if (!unedited) unedited = run.world();
    const auto source = edit.as_before ? worlds_before_.find(*edit.as_before) : worlds_before_.end();
    run.copy_key(edit.server, edit.key, source != worlds_before_.end() ? &source->second : nullptr,
                 least_ttl);
  }
  TimedChoice step = run_.choices[choice];
  const bool dropped = alteration.dropped.contains(choice);
  const bool leaves_call = is_stroke(step.choice.move) && form_of(step.choice.move).runs_call;
  if (dropped && leaves_call) step.choice = {Move::execute, step.choice.thread};
  if (!dropped || leaves_call) follow_loosely(run, {step}, run_.property);
  for (const KeyEdit& edit : alteration.edits) {
    if (edit.choice == choice && !edit.lasts && unedited)
      run.copy_key(edit.server, edit.key, &*unedited, -least_ttl);
  }
}

void Counterfactuals::follow_altered(Run& run, const Alteration& alteration) {
  for (std::size_t choice = 0; choice < run_.choices.size(); ++choice) take_altered(run, choice, alteration);
  if (!winds_down_ || (run_.property && run.violated().has(*run_.property))) return;
  wind_down(run);
  // The schedule's newcomers may have met a holder who has left since.
  const auto next =
      std::ranges::find(run.options(), Move::arrive, [](const Option& it) { return it.choice.move; });
  if (run.world().awaited() != Property::stuck || next == run.options().end()) return;
  run.take(next->choice, run.now());
  wind_down(run);
}

bool Counterfactuals::still_violates(const Run& run) const {
  if (run_.property && run.violated().has(*run_.property)) return true;
  if (run_.property == Property::no_progress) return serves_request(run);
  return run_.property == Property::stuck && run.world().awaited() == Property::stuck;
}

Counterfactuals::Answer Counterfactuals::ask(const Alteration& alteration) {
  if (steps_left_ < 0) return Answer::unknown;
  log_.events.clear();
  log_.replies = alteration.replies;
  try {
    context_.programs.trim();
    Run run(context_, &log_, setup_dice(run_.choices));
    follow_altered(run, alteration);
    steps_left_ -= std::ssize(run.schedule());
    if (still_violates(run)) return Answer::still_violated;
  } catch (const DesignMistake&) {
    return Answer::unknown;
  } catch (const OutOfInstructions&) {
    return Answer::unknown;
  }
  // A newcomer that no longer asks, say because a key with the stock is gone, has not been let in.
  const bool let_nobody_in = run_.property == Property::stuck && alteration.dropped.empty() &&
                             count_entries(log_.events) <= entries_;
  return let_nobody_in ? Answer::unknown : Answer::averted;
}

}  // namespace locklab
