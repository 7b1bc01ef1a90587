// Feeds the monitors, and tells what they find.
#include "model/properties/invariant.hpp"
#include "model/world/answers.hpp"
#include "model/world/picture.hpp"
#include "model/world/transition.hpp"

namespace locklab {

void Transition::observe(const Observation& observation, ThreadId by) {
  std::vector<Violation> found;
  state_.monitors().see(observation, scenario_, found);
  for (const Violation& violation : found) violate(violation, by);
}

void Transition::judge_servers(ThreadId by) {
  std::vector<Violation> found;
  for (const Observation& observation : servers_.observations) {
    context_.exercised |= exercised_by(observation);
    state_.monitors().see(observation, scenario_, found);
  }
  servers_.observations.clear();
  if (found.size() > 1) std::ranges::stable_sort(found, {}, &Violation::property);
  for (const Violation& violation : found) violate(violation, by);
}

void Transition::violate(const Violation& violation, ThreadId by, const std::string& message) {
  // The newcomer is one client more than the scenario has, so nothing but its own fate is judged.
  if (!scenario_.properties.has(violation.property) || has_newcomer()) return;
  if (by.client == kSetupClient) return;
  violated_.add(violation.property);
  if (recorder_ != nullptr) recorder_->tell_violation({violation.property, by, violation.other, message});
}

void Transition::judge_invariant() {
  if (has_newcomer()) {  // the newcomer has come
    state_.history = {};
    return;
  }
  for (RequestRecord& record : state_.history.requests) {
    if (!state_.is_alive(record.id)) record.ended_at.reset();
  }
  Process judge;
  Answers answers(state_, scenario_, judge, kSetupClient, time_, open_times_);
  if (const auto message =
          Invariant::see(picture_of(state_, context_, time_), context_.programs, judge.program, answers))
    violate({Property::invariant}, {kNobody.client}, *message);
}

}  // namespace locklab
