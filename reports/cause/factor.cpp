#include "reports/cause/factor.hpp"

#include <algorithm>

#include "reports/cause/words.hpp"
#include "reports/story/incidents.hpp"
#include "reports/words/calls.hpp"

namespace locklab {
namespace {

// Empty for most events.
Phrase fault_clause(const Scene& scene) {
  const auto* answered = std::get_if<event::Answered>(&scene.event().what);
  if (answered != nullptr && answered->message) {
    const std::vector<Event>& events = scene.run.events;
    const bool changed =
        scene.at + 1 < events.size() && events[scene.at + 1].kind().role == event::Role::change;
    return changed ? msg::kRanAbandoned(scene.display.tag(answered->thread), code(call_name(answered->call)))
                   : Phrase{};
  }
  if (const auto* victim = std::get_if<event::Deadlocked>(&scene.event().what))
    return msg::kWasVictim(scene.display.tag(victim->thread));
  return incident_at(scene).value_or(Incident{}).cause;
}

}  // namespace

Factors fault_factors(const Trace& run) {
  Factors factors;
  RunView view(run.scenario);
  for (std::size_t at = 0; at < run.events.size(); ++at) {
    if (const Phrase clause = fault_clause({run, at, view}); !clause.empty())
      factors.push_back({Factor::Kind::fault, at, clause});
    view.apply(run.events[at]);
  }
  return factors;
}

Factors factors_for(const Trace& run, const KeyHistory& history, Property property) {
  Factors factors = fault_factors(run);
  const auto add = [&](Factors more) { std::ranges::move(more, std::back_inserter(factors)); };
  const bool of_liveness = property == Property::stuck || property == Property::no_progress;
  const auto* last = run.events.empty() ? nullptr : std::get_if<event::Violated>(&run.events.back().what);
  if (of_liveness && last != nullptr) add(obstacle_factors(run, history));
  if (!of_liveness) add(key_factors(run, history));
  if (Properties{Property::oversell, Property::lost_update, Property::duplicate_order}.has(property))
    add(shop_factors(run));
  // An eviction's own clause names the key, and a foreign release is itself the deletion.
  std::erase_if(factors, [&](const Factor& factor) {
    if (factor.kind != Factor::Kind::loss) return false;
    if (std::holds_alternative<event::Evicted>(run.events[factor.event - 1].what)) return true;
    return property == Property::foreign_release && last != nullptr &&
           std::ranges::none_of(std::span(run.events).subspan(factor.event), is_step);
  });
  std::ranges::stable_sort(factors, {}, &Factor::event);
  return factors;
}

}  // namespace locklab
