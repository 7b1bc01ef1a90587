#include "model/trace/event.hpp"

#include <algorithm>

namespace locklab {

event::Kind Event::kind() const {
  return std::visit([](const auto& it) { return it.kKind; }, what);
}

bool is_step(const Event& event) {
  const auto* answered = std::get_if<event::Answered>(&event.what);
  return event.kind().role == event::Role::step &&
         (answered == nullptr || answered->thread.client != kSetupClient);
}

int count_steps(const std::vector<Event>& events) {
  return static_cast<int>(std::ranges::count_if(events, is_step));
}

std::optional<Fault> fault_of(const Event& event) {
  const auto* lag = std::get_if<event::ReplicaLagged>(&event.what);
  if (lag != nullptr && lag->before_split) return Fault::split_brain;
  const auto* lost = std::get_if<event::ReplyLost>(&event.what);
  return lost != nullptr && lost->by_partition ? Fault::partition : event.kind().fault;
}

}  // namespace locklab
